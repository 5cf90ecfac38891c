Values that were computed independently, by inverting the Gram matrix.
$ quench weingarten 3,1 --group O
value = 2/((d + 1)*(d + 2)*(d + 6)*(d - 1)*(d - 2)*(d - 3))

$ quench weingarten 2,1 --group O --d 2
value = 0.0138888888888889  (exactly 1/72)

$ quench weingarten 2 --group Sp --format latex
\begin{tabular}{ll}
name & value \\
\hline
value & $\frac{1}{4 d \left(d - 1\right) \left(2 d + 1\right)}$ \\
\end{tabular}

$ quench weingarten 2,1 --group Sp --d 3 --format json
{"value": {"exact": "1/672", "decimal": "0.00148809523809524"}}

$ quench weingarten --degree 3 --d 1 --format csv
type,value,exact
3,0.0277777777777778,1/36
"2,1",0.0277777777777778,1/36
"1,1,1",0.0277777777777778,1/36

$ quench weingarten 0
value = 1

|U[1,1]|^2 has a beta distribution, whose k-th moment is 1 / binomial(d + k - 1, k).
$ quench weingarten --average 'abs(U[1,1])**40' --d 3
value = 0.00432900432900433  (exactly 1/231)

$ quench weingarten --average 'O(1,1)^4 * O(2,2)^2 * O(1,2) * O(2,1)' --group O
value = 0

$ quench weingarten --average 'O(1,1)^3 * O(2,2) * O(1,2) * O(2,1)' --group O
value = -3/(d*(d + 2)*(d + 4)*(d - 1))

A matrix of Sp(1) has determinant 1.
$ for m in 'S[1,1]*S[2,2]' 'S[1,d+1]*S[d+1,1]'; do quench weingarten --group Sp --d 1 --average "$m"; done
value = 0.5  (exactly 1/2)
value = -0.5  (exactly -1/2)

$ quench weingarten 1,2
quench weingarten: the parts of a partition must not increase, but 2 follows 1
[2]

$ quench weingarten 2 --d 0
quench weingarten: the dimension must be positive
[2]

$ quench weingarten 2 --d 5/2
quench weingarten: --d must be a whole number
[2]

$ quench weingarten 2 --d 1e400
quench weingarten: the dimension has more than 1024 bits
[3]

$ quench weingarten 29 --group O
quench weingarten: a Weingarten function of degree 29: the limit is 28
[3]

$ quench weingarten 2 --degree 2
quench weingarten: give one of: a type such as 2,1, --degree, or --average
[2]

$ quench weingarten --average 'U[1,1]*'
quench weingarten: column 7 of the monomial: expected a factor such as U[1,2]^3, conj(U[1,2]) or |U[1,2]|^2
[2]

$ quench weingarten --average 'U[0,1]'
quench weingarten: rows and columns count from 1
[2]

$ quench weingarten --average 'U[1,3]' --d 2
quench weingarten: the index 3 lies outside the matrix
[2]

$ quench weingarten --average 'S[1,5]' --d 2 --group Sp
quench weingarten: the index 5 lies outside the matrix
[2]

$ quench weingarten --average 'U[1,d+1]'
quench weingarten: only a matrix of Sp(d) has an index d+1
[2]

$ quench weingarten --average 'U[1,1]*V[1,1]'
quench weingarten: the monomial has two matrices, U and V
[2]

$ quench weingarten --average '|U[1,1]|^3'
quench weingarten: an odd power of a modulus is no monomial
[2]

$ quench weingarten --average 'U[1,1]^100'
quench weingarten: a monomial of more than 80 factors
[3]

$ quench weingarten --average 'O[1,1]^60' --group O
quench weingarten: a monomial of 60 factors: the limit for O and Sp is 56
[3]
