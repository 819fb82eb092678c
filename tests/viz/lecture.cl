// wavesim: -O0 --grid 8
#define MOST 10
#include "lecture.h"

kernel void lecture(global int *out) {
	int i = get_global_id(0); /* Größe <b>&amp; */ int number_of_steps = 1000;
	if (i < 2 || out[i] > 0) number_of_steps = 2000;
	int x = limit(i);
	/* Nothing here is a keyword:
	   while */
	out[i] = x * number_of_steps + x * 1000 + (x ^ i) * 100 + (x & i) * 10 + (x | i) + 424242;
}
