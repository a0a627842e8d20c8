/* The textbook baselines in C, to show that the Rust ones are not slow, and scanf as a reader.
 *
 * textbook ii|iii|two-sided|scanf < piles   prints an answer and the seconds that it took. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static long n, *piles;
static int *rest, *memo;

static int min(int a, int b) { return a < b ? a : b; }
static long max(long a, long b) { return a > b ? a : b; }

static int ii(long i, long m) {
    if (i + 2 * m >= n) return rest[i];
    if (memo[i * n + m]) return memo[i * n + m];
    int least = 0x7fffffff;
    for (long x = 1; x <= 2 * m; x++) least = min(least, ii(i + x, max(m, x)));
    return memo[i * n + m] = rest[i] - least;
}

static int two_sided(long l, long r, long m) {
    int sum = rest[l] - rest[r];
    if (2 * m >= r - l) return sum;
    long cell = (l * (n + 1) + r) * (n / 2 + 1) + m;
    if (memo[cell]) return memo[cell];
    int least = 0x7fffffff;
    for (long x = 1; x <= 2 * m; x++) {
        least = min(least, two_sided(l + x, r, max(m, x)));
        least = min(least, two_sided(l, r - x, max(m, x)));
    }
    return memo[cell] = sum - least;
}

static long iii(void) {
    long *dp = calloc(n + 1, sizeof *dp);
    for (long i = n - 1; i >= 0; i--) {
        long best = piles[i] - dp[i + 1];
        if (i + 2 <= n) best = max(best, piles[i] + piles[i + 1] - dp[i + 2]);
        if (i + 3 <= n) best = max(best, piles[i] + piles[i + 1] + piles[i + 2] - dp[i + 3]);
        dp[i] = best;
    }
    long margin = dp[0];
    free(dp);
    return margin;
}

static long recursive(int is_ii) {
    rest = calloc(n + 1, sizeof *rest);
    for (long i = n - 1; i >= 0; i--) rest[i] = rest[i + 1] + piles[i];
    memo = calloc(is_ii ? n * n : (n + 1) * (n + 1) * (n / 2 + 1), sizeof *memo);
    long margin = 2 * (is_ii ? ii(0, 1) : two_sided(0, n, 1)) - rest[0];
    free(memo);
    return margin;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    double began = now();
    piles = malloc(10000001 * sizeof *piles);
    while (n <= 10000000 && scanf("%ld", &piles[n]) == 1) n++;
    long answer = n;
    if (strcmp(argv[1], "scanf")) {
        began = now();
        answer = strcmp(argv[1], "iii") ? recursive(!strcmp(argv[1], "ii")) : iii();
    }
    printf("%ld %.9f\n", answer, now() - began);
}
