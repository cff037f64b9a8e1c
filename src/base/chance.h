/* Tail probabilities, for telling a difference from chance. */
#ifndef BASE_CHANCE_H
#define BASE_CHANCE_H

#define NORMAL_95 1.6448536269514722 /* standard deviations each way that hold 90% */

/* The chance that Student's t with this many degrees of freedom exceeds `t`. */
double student_tail(double t, double freedom);

/* The t that is exceeded with that chance, which is under one half. */
double student_quantile(double tail, double freedom);

/* The upper end of a 90% interval for a rate that was seen in that many independent trials. */
double binomial_upper(double rate, double trials);

#endif
