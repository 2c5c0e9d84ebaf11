#if SHAPES
static void print_list(uint32_t count, const uint32_t *items) {
    printf("[");
    for (uint32_t i = 0; i < count; i++) printf("%s%u", i ? ", " : "", (unsigned)items[i]);
    printf("]");
}

static double from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? (1024 + fraction) * 0x1p-25 * (1u << exponent) : fraction * 0x1p-24;
    if (exponent == 31) size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static double value_at(const Tensor *output, size_t i) {
    const void *data = output->pool.bytes + output->offset;
    switch (output->code) {
        case ANEURALNETWORKS_FLOAT32:
        case ANEURALNETWORKS_TENSOR_FLOAT32: return ((const float *)data)[i];
        case ANEURALNETWORKS_FLOAT16:
        case ANEURALNETWORKS_TENSOR_FLOAT16: return from_half(((const uint16_t *)data)[i]);
        case ANEURALNETWORKS_INT32:
        case ANEURALNETWORKS_TENSOR_INT32: return ((const int32_t *)data)[i];
        case ANEURALNETWORKS_UINT32: return ((const uint32_t *)data)[i];
        case ANEURALNETWORKS_TENSOR_QUANT16_SYMM: return ((const int16_t *)data)[i];
        case ANEURALNETWORKS_TENSOR_QUANT16_ASYMM: return ((const uint16_t *)data)[i];
        case ANEURALNETWORKS_TENSOR_QUANT8_ASYMM: return ((const uint8_t *)data)[i];
        case ANEURALNETWORKS_BOOL:
        case ANEURALNETWORKS_TENSOR_BOOL8: return ((const uint8_t *)data)[i] != 0;
        default: return ((const int8_t *)data)[i];
    }
}

// Reads the output's values, if it has this shape.
static bool has_shape(Tensor *output, uint32_t rank, const uint32_t *shape) {
    if (output->rank != rank || (rank && memcmp(output->shape, shape, rank * sizeof *shape))) {
        printf("%s: expected shape ", output->name);
        print_list(rank, shape);
        printf(", got ");
        print_list(output->rank, output->shape);
        printf("\n");
        return false;
    }
    size_t count = output->size / output->element_size;
    if (!output->values) output->values = allocate(count * sizeof(double));
    for (size_t i = 0; i < count; i++) output->values[i] = value_at(output, i);
    return true;
}

#endif // SHAPES
#if ELEMENTS
// What a correct driver may give for one element. Limits of NAN allow anything.
typedef struct {
    double expected, low, high;
} Range;

static void print_place(const Tensor *output, size_t i) {
    uint32_t index[MOST_RANK];
    for (uint32_t axis = output->rank; axis--; i /= output->shape[axis]) {
        index[axis] = (uint32_t)(i % output->shape[axis]);
    }
    printf("%s", output->name);
    if (output->rank) print_list(output->rank, index);
}

static bool none_wrong(const Tensor *output, size_t wrong, size_t count) {
    if (wrong) printf("%s: %zu of %zu wrong\n", output->name, wrong, count);
    return !wrong;
}

#endif // ELEMENTS
#if RANGES
static bool is_within(double value, Range range) {
    return (value >= range.low && value <= range.high) || isnan(range.low) ||
           (isnan(value) && isnan(range.expected));
}

static bool all_within(const Tensor *output, const Range *ranges, size_t count) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_within(output->values[i], ranges[i]) || ++wrong > MOST_PRINTED) continue;
        print_place(output, i);
        printf(": expected %.10g, got %.10g", ranges[i].expected, output->values[i]);
        if (ranges[i].low < ranges[i].high) {
            printf(" (allowed: %.10g to %.10g)", ranges[i].low, ranges[i].high);
        }
        printf("\n");
    }
    return none_wrong(output, wrong, count);
}

#endif // RANGES
#if PICKS
// Indices of scores that may tie. An index is right if its score can equal the one that is wanted
// at its place, and no earlier place of the row has it. `wanted` also has one right index.
static bool are_right_picks(const Tensor *output, size_t rows, const Range *scores,
                            size_t candidates, const Range *wanted, size_t places) {
    size_t wrong = 0;
    for (size_t i = 0; i < rows * places; i++) {
        double pick = output->values[i];
        bool is_right = pick >= 0 && pick < (double)candidates;
        if (is_right) {
            Range score = scores[i / places * candidates + (size_t)pick];
            is_right = !(score.low > wanted[i].high || score.high < wanted[i].low);
        }
        for (size_t j = i - i % places; j < i; j++) is_right &= output->values[j] != pick;
        if (is_right || ++wrong > MOST_PRINTED) continue;
        print_place(output, i);
        printf(": expected %.10g or a tie with it, got %.10g\n", wanted[i].expected, pick);
    }
    return none_wrong(output, wrong, rows * places);
}

#endif // PICKS
#if SHUFFLES
typedef struct {
    Tensor *output;
    const Range *ranges;
    size_t width;
} Columns;

// Rows of one group may come in any order, so each moves to the place that it fits best.
static void order_rows(const int32_t *groups, size_t rows, const Columns *parts, size_t count) {
    for (size_t place = 0; place < rows; place++) {
        size_t best = place, fewest = SIZE_MAX;
        double nearest = 0;
        for (size_t row = place; row < rows; row++) {
            if (groups[row] != groups[place]) continue;
            size_t misses = 0;
            double distance = 0;
            for (const Columns *part = parts; part < parts + count; part++) {
                for (size_t i = 0; i < part->width; i++) {
                    Range range = part->ranges[place * part->width + i];
                    double value = part->output->values[row * part->width + i];
                    double gap = fabs(value - (range.low + range.high) / 2);
                    misses += !is_within(value, range);
                    distance += isnan(gap) ? 0 : gap;
                }
            }
            if (misses < fewest || (misses == fewest && distance < nearest)) {
                best = row, fewest = misses, nearest = distance;
            }
        }
        for (const Columns *part = parts; part < parts + count; part++) {
            double *a = part->output->values + place * part->width;
            double *b = part->output->values + best * part->width;
            for (size_t i = 0; i < part->width; i++) {
                double kept = a[i];
                a[i] = b[i], b[i] = kept;
            }
        }
    }
}

#endif // SHUFFLES
#if SAMPLES
// Each row holds class numbers, which must come about as often as their probabilities say.
static bool are_fair_samples(const Tensor *output, const double *probabilities, size_t classes,
                             double tolerance) {
    size_t rows = output->shape[0], draws = output->shape[1], wrong = 0;
    size_t *counts = allocate(rows * classes * sizeof *counts);
    for (size_t i = 0; i < rows * draws; i++) {
        double drawn = output->values[i];
        if (drawn >= 0 && drawn < (double)classes) {
            counts[i / draws * classes + (size_t)drawn]++;
        } else if (++wrong <= MOST_PRINTED) {
            printf("%s: row %zu has %.10g, which is no class\n", output->name, i / draws, drawn);
        }
    }
    for (size_t i = 0; i < rows * classes; i++) {
        double share = (double)counts[i] / (double)draws;
        if (fabs(share - probabilities[i]) <= tolerance || ++wrong > MOST_PRINTED) continue;
        printf("%s: in row %zu, expected class %zu with frequency %.3f, got %.3f\n", output->name,
               i / classes, i % classes, probabilities[i], share);
    }
    free(counts);
    return !wrong;
}

#endif // SAMPLES
#if PRECISION
// Sums of random products, each within its range, can together show too little precision.
// A unit is one rounding of a sum's magnitude, or 0 for a sum that doesn't count.
static bool is_precise(const Tensor *output, const Range *ranges, const double *units,
                       size_t count, double limit) {
    double total = 0, used = 0;
    for (size_t i = 0; i < count; i++) {
        if (units[i] == 0) continue;
        double error = (output->values[i] - ranges[i].expected) / units[i];
        total += error * error, used++;
    }
    if (total / used <= limit) return true;
    printf("%s: imprecise: the mean squared error is %.4g roundings, and %.4g is the most\n",
           output->name, total / used, limit);
    return false;
}

#endif // PRECISION
#if ROUNDING
// Quantized results, each within its range, can together show that they are cut off and not
// rounded. `unrounded` is NAN for a result that doesn't count.
static bool is_rounded(const Tensor *output, const double *unrounded, size_t count,
                       double largest_bias, double far, double least_far_share) {
    double total = 0, used = 0, far_above = 0, far_below = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(unrounded[i])) continue;
        double error = output->values[i] - unrounded[i];
        total += error, used++, far_above += error > far, far_below += -error > far;
    }
    double bias = total / used, far_share = (bias > 0 ? far_above : far_below) / used;
    if (fabs(bias) <= largest_bias || far_share <= least_far_share) return true;
    printf("%s: imprecise: results are %+.2f steps off on average\n", output->name, bias);
    return false;
}

#endif // ROUNDING
