/* The yardstick: 2-2-1 xor by backpropagation, as a plain loop. Prints the mean final error of n runs. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t state = 88172645463325252u;
static uint64_t next(void) { state ^= state << 13; state ^= state >> 7; return state ^= state << 17; }
static double sigmoid(double z) { return 1 / (1 + exp(-z)); }

int main(int argc, char **argv) {
    int runs = atoi(argv[1]);
    double mean = 0;
    for (int run = 0; run < runs; run++) {
        double w[9], error = 0;
        for (int i = 0; i < 9; i++) w[i] = (next() >> 11) * 0x1p-53 * 0.2 - 0.1;
        for (int epoch = 0; epoch < 100; epoch++) {
            error = 0;
            for (int example = 0; example < 500; example++) {
                int bits = next() >> 62;
                double a = bits >> 1, b = bits & 1, target = (bits >> 1) ^ (bits & 1);
                double h1 = sigmoid(w[0] + w[1] * a + w[2] * b), h2 = sigmoid(w[3] + w[4] * a + w[5] * b);
                double out = sigmoid(w[6] + w[7] * h1 + w[8] * h2), miss = target - out;
                double d = 0.5 * out * (1 - out) * miss, d1 = h1 * (1 - h1) * w[7] * d, d2 = h2 * (1 - h2) * w[8] * d;
                w[0] += d1; w[1] += d1 * a; w[2] += d1 * b;
                w[3] += d2; w[4] += d2 * a; w[5] += d2 * b;
                w[6] += d; w[7] += d * h1; w[8] += d * h2;
                error += miss * miss / 500;
            }
        }
        mean += error / runs;
    }
    printf("%g\n", mean);
}
