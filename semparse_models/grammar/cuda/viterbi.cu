// The best derivation. The sums and the ties are the CPU's, so the trees are the same.

#define CHAINS                                                                                \
    int labels, ARRAY(const int, first_runs), ARRAY(const int, starts),                       \
        ARRAY(const int, run_labels), ARRAY(const int, sources), ARRAY(const float, weights), \
        ARRAY(const float, spans), ARRAY(const float, bottom)
#define OWN_CHAINS labels, first_runs, starts, run_labels, sources, weights, spans, bottom

// The best score of a state above a span's chain. `chosen` gets the chain's entry.
INLINE float best_chain(CHART, CHAINS, int width, int lane, int state, int& chosen) {
    float best = NOTHING;
    for (int run = first_runs[state]; run < first_runs[state + 1]; run++) {
        int label = run_labels[run];
        float own = label == NONE ? 0 : spans[((long long)wider[width] + lane) * labels + label];
        for (int entry = starts[run]; entry < starts[run + 1]; entry++) {
            if (width > 1 && sources[entry] >= phrases) break;
            float score = bottom[AT(width, sources[entry], lane)] + weights[entry] + own;
            if (score > best) best = score, chosen = entry;
        }
    }
    return best;
}

KERNEL chains(CHART, CHAINS, int width, int states, ARRAY(float, top)) {
    int lane = THREAD, chosen;
    if (lane >= SPANS(width)) return;
    EACH(state, states)
        top[AT(width, state, lane)] = best_chain(OWN_CHART, OWN_CHAINS, width, lane, state, chosen);
}

// A sentence's derivation is a queue of rows: a start, an end and a state. It has room for two rows a
// word, and `counts` has its length.
#define QUEUES \
    int sentences, int row, ARRAY(const int, first_tokens), ARRAY(int, counts), ARRAY(int, queue)
#define QUEUE(row, column) queue[(2 * first_tokens[sentence] + (row)) * 3 + (column)]
#define PUSH(start, end, state)                                           \
    QUEUE(counts[sentence], 0) = start, QUEUE(counts[sentence], 1) = end, \
                            QUEUE(counts[sentence], 2) = state, counts[sentence]++
// The first row is the root, so it ends at the sentence's length.
#define LANE(start) (SPANS(QUEUE(0, 1) - (start) + 1) + sentence)

// The two kernels below process one row of the queues in each launch.
//
// This one adds the children that `search` found for the last row, and turns this row's state into
// the entry of its chain. `parents` gets the state below that chain.
KERNEL advance(CHART, CHAINS, QUEUES, ARRAY(const int, first_entries), ARRAY(const int, lefts),
               ARRAY(const int, rights), ARRAY(int, parents), ARRAY(unsigned long long, found)) {
    int sentence = THREAD;
    if (sentence >= sentences) return;
    if (found[sentence]) {
        unsigned place = ~(unsigned)found[sentence];
        int parent = parents[sentence], entries = first_entries[parent + 1] - first_entries[parent];
        int start = QUEUE(row - 1, 0), split = start + place / entries;
        int entry = first_entries[parent] + place % entries;
        PUSH(start, split, lefts[entry]);
        PUSH(split, QUEUE(row - 1, 1), rights[entry]);
        found[sentence] = 0;
    }
    if (row >= counts[sentence]) return;
    int start = QUEUE(row, 0), width = QUEUE(row, 1) - start, chosen = 0;
    best_chain(OWN_CHART, OWN_CHAINS, width, LANE(start), QUEUE(row, 2), chosen);
    QUEUE(row, 2) = chosen;
    parents[sentence] = sources[chosen];
}

// The threads along x divide up one sentence's rules. The best rule has the greatest key, which
// orders by highest score, and then by lowest split and entry.
KERNEL search(CHART, QUEUES, ARRAY(const int, first_entries), ARRAY(const int, lefts),
              ARRAY(const int, rights), ARRAY(const float, weights), ARRAY(const float, top),
              ARRAY(const int, parents), ARRAY(unsigned long long, found)) {
    EACH(sentence, sentences) {
        if (row >= counts[sentence]) continue;
        int start = QUEUE(row, 0), width = QUEUE(row, 1) - start;
        int lane = LANE(start), first = first_entries[parents[sentence]];
        int entries = first_entries[parents[sentence] + 1] - first;
        unsigned long long best = 0;
        for (int own = THREAD; own < entries && width > 1; own += gridDim.x * blockDim.x) {
            int left = lefts[first + own], right = rights[first + own];
            EACH_SPLIT(split, left, right) {
                float score =
                    top[AT(split, left, lane)] + top[AT(width - split, right, LANE(start + split))];
                unsigned bits = __float_as_int(score + weights[first + own] + 0.0f);
                unsigned long long key = bits >> 31 ? ~bits : bits | 1u << 31;
                key = key << 32 | ~((unsigned)split * entries + own);
                best = key > best ? key : best;
            }
        }
        if (best) atomicMax(&found[sentence], best);
    }
}
