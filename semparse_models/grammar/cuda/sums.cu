// Sums over all derivations, as logs in double precision. Each thread gathers its own terms, so
// nothing is atomic and the results do not vary. An outside value is divided by the sentence's sum.

// Only differences go through the exponential, so single precision is enough there.
struct LogSum {
    double largest;
    double total;
    INLINE LogSum() : largest(NOTHING), total(0) {}
    INLINE void add(double term) {
        if (term > largest)
            total = total * expf((float)(largest - term)) + 1, largest = term;
        else if (term > NOTHING)
            total += expf((float)(term - largest));
    }
    INLINE double value() const { return total ? largest + log(total) : NOTHING; }
};

// Sums each pair of children over the splits.
KERNEL multiply(CHART, int width, int count, ARRAY(const int, lefts), ARRAY(const int, rights),
                ARRAY(const double, top), ARRAY(double, pairs)) {
    int lane = THREAD;
    if (lane >= SPANS(width)) return;
    EACH(pair, count) {
        int left = lefts[pair], right = rights[pair];
        LogSum sum;
        EACH_SPLIT(split, left, right)
            sum.add(top[AT(split, left, lane)] + top[AT(width - split, right, AFTER(lane, split))]);
        pairs[IN_BLOCK(width, pair, lane)] = sum.value();
    }
}

// Multiplies a sparse matrix by `from`, which has `limit` rows. Depending on the matrix, this
// applies binary rules or chains, upward or downward.
KERNEL apply(CHART, int width, int count, int limit, ARRAY(const int, starts),
             ARRAY(const int, sources), ARRAY(const double, weights), ARRAY(const double, from),
             ARRAY(double, into)) {
    int lane = THREAD;
    if (lane >= SPANS(width)) return;
    EACH(head, count) {
        LogSum sum;
        for (int entry = starts[head]; entry < starts[head + 1] && sources[entry] < limit; entry++)
            sum.add(from[IN_BLOCK(width, sources[entry], lane)] + weights[entry]);
        into[IN_BLOCK(width, head, lane)] = sum.value();
    }
}

// Adds to the outside values of the left children, or with `is_right` the right. `starts` and
// `owned` list each state's pairs on that side, and `siblings` gives each pair's other child.
KERNEL pass_down(CHART, int width, int states, int is_right, ARRAY(const int, starts),
                 ARRAY(const int, owned), ARRAY(const int, siblings), ARRAY(const double, pairs),
                 ARRAY(const double, top), ARRAY(double, outside)) {
    int lane = THREAD;
    if (lane >= SPANS(width)) return;
    EACH(item, (width - 2) * phrases + states) {
        int own = item < states ? 1 : 2 + (item - states) / phrases, other = width - own;
        int state = item < states ? item : (item - states) % phrases;
        long long place = AT(own, state, is_right ? AFTER(lane, other) : lane);
        int sibling_lane = is_right ? lane : AFTER(lane, own);
        LogSum sum;
        sum.add(outside[place]);
        for (int entry = starts[state]; entry < starts[state + 1]; entry++) {
            int pair = owned[entry];
            if (other == 1 || siblings[pair] < phrases)
                sum.add(pairs[IN_BLOCK(width, pair, lane)] +
                        top[AT(other, siblings[pair], sibling_lane)]);
        }
        outside[place] = sum.value();
    }
}

// Adds each entry's expected uses at this width. An entry has `shares` threads, which divide up the
// spans, and a count for each of them.
KERNEL count(CHART, int width, int entries, int shares, int limit, ARRAY(const int, heads),
             ARRAY(const int, sources), ARRAY(const double, weights), ARRAY(const double, above),
             ARRAY(const double, below), ARRAY(double, counts)) {
    int entry = THREAD / shares;
    if (entry >= entries || sources[entry] >= limit) return;
    double total = 0;
    for (int lane = THREAD % shares; lane < SPANS(width); lane += shares)
        total += exp(above[IN_BLOCK(width, heads[entry], lane)] + weights[entry] +
                     below[IN_BLOCK(width, sources[entry], lane)]);
    counts[THREAD] += total;
}

// Fills (spans, symbols) with the expected uses of each symbol. A thread takes one of all the spans.
KERNEL marginals(CHART, int count, int symbols, ARRAY(const int, widths), ARRAY(const int, lanes),
                 ARRAY(const int, first_states), ARRAY(const double, outside_bottom),
                 ARRAY(const double, top), ARRAY(double, uses)) {
    int span = THREAD;
    if (span >= count) return;
    EACH(symbol, symbols) {
        double total = 0;
        for (int state = first_states[symbol]; state < first_states[symbol + 1]; state++) {
            if (state >= phrases && widths[span] > 1) break;
            long long place = AT(widths[span], state, lanes[span]);
            total += exp(outside_bottom[place] + top[place]);
        }
        uses[(long long)span * symbols + symbol] = total;
    }
}
