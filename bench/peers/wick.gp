\\ The Gaussian mean of the polynomial in the file $POLYNOMIAL: expand it, then replace each x^k by
\\ (k-1)!!. Prints the seconds that this took.
default(parisizemax, 2^31);
mean(f) = if (type(f) != "t_POL", f, sum(k = 0, poldegree(f) \ 2, mean(polcoef(f, 2*k)) * prod(j = 1, k, 2*j - 1)));
start = getwalltime();
mean(read(getenv("POLYNOMIAL")));
printf("%.3f\n", (getwalltime() - start) / 1000);
