$ quench wick 'x^4/7' --digits 5 --format json
{"value": {"exact": "3/7", "decimal": "0.42857"}}

$ quench wick '(x + I*t)^3 + x^2' --parameters t --format json
{"value": {"re": {"exact": "1", "decimal": "1"}, "im": {"exact": "-t^3 + 3*t"}}}

$ printf '\xef\xbb\xbfx^2 +\r\n  3*y^4\r\n' | quench wick -
value = 10

$ printf '2 1\n1 2\n' | quench wick '-x*y^3' --covariance -
value = -6

$ quench wick --covariance -
quench wick: the polynomial and the covariance cannot both come from standard input
[2]

$ quench wick
quench wick: ...unexpected end of text
[2]

$ quench wick 'x^2 + * y'
quench wick: column 7: ...
[2]

$ quench wick x --covariance absent.csv
quench wick: cannot read absent.csv: No such file or directory
[2]

$ quench wick '(a*b+b*c+c*d+d*e+e*f+f*g+g*h+h*j+j*k+k)^1000'
quench wick: the expanded polynomial needs over 1 EB of memory, ...
[3]

$ quench wick 'x^2*pi + Pi'
value = 2*Pi

$ quench wick '|x|'
quench wick: column 1: '|' is not understood; write abs(x)
[2]

$ quench wick 'σ^2'
quench wick: column 1: 'σ' is not understood; names are made of ASCII letters
[2]

$ quench wick '(x + 1)(x - 1)'
quench wick: column 8: an operator is missing: ...
[2]
$ quench wick 'sigma^2' --parameters sigam
quench wick: the parameter 'sigam' is not in the polynomial
value = 1

$ for z in '1+1/2*i' '1+1/(2i)' '1+1/2i' '2i^2'; do quench wick "$z" --format json 2>&1; done
{"value": {"re": {"exact": "1", "decimal": "1"}, "im": {"exact": "1/2", "decimal": "0.5"}}}
{"value": {"re": {"exact": "1", "decimal": "1"}, "im": {"exact": "-1/2", "decimal": "-0.5"}}}
quench wick: column 5: an imaginary number is ambiguous here: write 1/2*i or 1/(2i), not 1/2i
quench wick: column 1: an imaginary number is ambiguous here: ...
[2]

The limit counts all the pairs of terms, not those of one parity.
$ quench wick '(a*b+b*c+c*d+d*e+e*f+f*g+g*h+h*j+j*k+k)^32'
quench wick: a product of ... pairs of terms: the limit is 1e+10
[3]
