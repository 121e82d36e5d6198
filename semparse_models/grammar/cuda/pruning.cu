// Finds the likely edges of a grammar with no substates, from the top down, as cky/pruning.py does.
//
// `uses` has the posterior of each node, through the edges kept so far. A width has a block of nodes
// above its chains and then one below, and node 0 is the left child that a chain lacks.

#define NODE(width, state, lane) (1 + AT(width, 0, 0) + AT(width, state, lane))

// `starts` has each parent's first entry, and `rules` the left child, right child and number of each.
#define RULES ARRAY(const int, starts), ARRAY(const int, rules), ARRAY(const double, weights)
#define FOREST                                                                      \
    double threshold, ARRAY(double, uses), int room, ARRAY(unsigned long long, count), \
        ARRAY(long long, edges)
#define OWN_FOREST threshold, uses, room, count, edges

// `share` is the log of the edge's share of its parent. Once the forest is full, edges are only
// counted.
INLINE void add_edge(FOREST, long long parent, long long left, long long right, int rule,
                     double share) {
    double posterior = uses[parent] * exp(share);
    if (left) atomicAdd(&uses[left], posterior);
    atomicAdd(&uses[right], posterior);
    long long edge = atomicAdd(&count[0], 1ull);
    if (edge >= room) return;
    edges[4 * edge] = parent, edges[4 * edge + 1] = left;
    edges[4 * edge + 2] = right, edges[4 * edge + 3] = rule;
}

KERNEL expand_chains(CHART, int width, int symbols, RULES, ARRAY(const double, top),
                     ARRAY(const double, bottom), FOREST) {
    int lane = THREAD;
    if (lane >= SPANS(width)) return;
    EACH(symbol, symbols) {
        long long parent = NODE(width, symbol, lane);
        if (!uses[parent]) continue;
        double inside = top[AT(width, symbol, lane)], least = log(threshold / uses[parent]);
        for (int entry = starts[symbol]; entry < starts[symbol + 1]; entry++) {
            int child = rules[3 * entry + 1];
            if (child >= symbols) continue;
            double share = weights[entry] + bottom[AT(width, child, lane)] - inside;
            if (share > least)
                add_edge(OWN_FOREST, parent, 0, NODE(width, symbols + child, lane),
                         rules[3 * entry + 2], share);
        }
    }
}

// The blocks along y take a parent and a split.
KERNEL expand_binary(CHART, int width, RULES, ARRAY(const double, top), ARRAY(const double, bottom),
                     FOREST) {
    int lane = THREAD;
    if (lane >= SPANS(width)) return;
    EACH(item, phrases * (width - 1)) {
        int symbol = item % phrases, split = 1 + item / phrases;
        long long parent = NODE(width, phrases + symbol, lane);
        if (!uses[parent]) continue;
        double inside = bottom[AT(width, symbol, lane)], least = log(threshold / uses[parent]);
        int rest = width - split, right_lane = AFTER(lane, split);
        for (int entry = starts[symbol]; entry < starts[symbol + 1]; entry++) {
            int left = rules[3 * entry], right = rules[3 * entry + 1];
            if ((left >= phrases && split > 1) || (right >= phrases && rest > 1)) continue;
            double share = weights[entry] + top[AT(split, left, lane)] +
                           top[AT(rest, right, right_lane)] - inside;
            if (share > least)
                add_edge(OWN_FOREST, parent, NODE(split, left, lane), NODE(rest, right, right_lane),
                         rules[3 * entry + 2], share);
        }
    }
}
