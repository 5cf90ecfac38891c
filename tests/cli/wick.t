$ quench wick 'x^4/7' --digits 5 --format json
@EX@

$ quench wick '(x + I*t)^3 + x^2' --parameters t --format json
@EX@

$ printf '\xef\xbb\xbfx^2 +\r\n  3*y^4\r\n' | quench wick -
@EX@

$ printf '2 1\n1 2\n' | quench wick '-x*y^3' --covariance -
@EX@

$ quench wick --covariance -
@EX@

$ quench wick
@EX@

$ quench wick 'x^2 + * y'
@EX@

$ quench wick x --covariance absent.csv
@EX@

$ quench wick '(a+b+c+d+e+f+g+h+j+k)^1000'
@EX@
