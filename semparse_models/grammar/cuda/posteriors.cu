// The inside-outside algorithm over a forest, one stage of edges in each launch.
//
// A node's inside values share the factor exp(scales[node]), and outside values are derivatives.
// Edges add to them in any order, so they are doubles: the order's effect is then lost when the
// posteriors are rounded to single precision.

#define STAGE                                                                                    \
    int first, int stop, int substates, ARRAY(const int, edges), ARRAY(const int, shapes),       \
        ARRAY(const int, offsets), ARRAY(const float, weights), ARRAY(float, scales), \
        ARRAY(double, inside)
#define VALUE(node, substate) ((long long)(node) * substates + (substate))

// Gives each thread an edge, and one of `count` substates.
#define TAKE_EDGE(count)                                                                       \
    long long item = (long long)blockIdx.x * blockDim.x + threadIdx.x;                         \
    if (item >= (long long)(stop - first) * (count)) return;                                   \
    int edge = first + item / (count), own = item % (count);                                   \
    int parent = edges[4 * edge], left = edges[4 * edge + 1], right = edges[4 * edge + 2];     \
    int rule = edges[4 * edge + 3];                                                            \
    int parents = shapes[3 * rule], lefts = shapes[3 * rule + 1], rights = shapes[3 * rule + 2]
#define WEIGHT(p, l, r) weights[offsets[rule] + ((p) * lefts + (l)) * rights + (r)]
// It brings the product of an edge's children to its parent's scale.
#define FACTOR exp((double)scales[left] + scales[right] - scales[parent])

// Raises each parent's scale to the product of the children of any of its edges.
KERNEL rescale(STAGE) {
    TAKE_EDGE(1);
    double of_left = 0, of_right = 0;
    for (int l = 0; l < lefts; l++) of_left += inside[VALUE(left, l)];
    for (int r = 0; r < rights; r++) of_right += inside[VALUE(right, r)];
    raise_to(&scales[parent], scales[left] + scales[right] + log(of_left) + log(of_right));
}

KERNEL pass_up(STAGE) {
    TAKE_EDGE(substates);
    if (own >= parents) return;
    double total = 0;
    for (int l = 0; l < lefts; l++) {
        double of_left = inside[VALUE(left, l)], row = 0;
        for (int r = 0; r < rights && of_left; r++)
            row += WEIGHT(own, l, r) * inside[VALUE(right, r)];
        total += of_left * row;
    }
    if (total) atomicAdd(&inside[VALUE(parent, own)], total * FACTOR);
}

// A thread passes values to one substate of each child, unless its inside value is zero.
KERNEL pass_down(STAGE, ARRAY(double, outside), ARRAY(double, posteriors)) {
    TAKE_EDGE(substates);
    bool wants_left = left && own < lefts && inside[VALUE(left, own)];
    bool wants_right = own < rights && inside[VALUE(right, own)];
    double to_left = 0, to_right = 0;
    for (int p = 0; p < parents; p++) {
        double above = outside[VALUE(parent, p)], row = 0, column = 0;
        if (!above) continue;
        for (int r = 0; r < rights && wants_left; r++)
            row += WEIGHT(p, own, r) * inside[VALUE(right, r)];
        for (int l = 0; l < lefts && wants_right; l++)
            column += WEIGHT(p, l, own) * inside[VALUE(left, l)];
        to_left += above * row, to_right += above * column;
    }
    if (to_left) atomicAdd(&outside[VALUE(left, own)], to_left * FACTOR);
    if (!to_right) return;
    to_right *= FACTOR;
    atomicAdd(&outside[VALUE(right, own)], to_right);
    atomicAdd(&posteriors[edge], to_right * inside[VALUE(right, own)]);
}

// A thread takes a leaf. `words` has the log weights of (states, tokens).
KERNEL fill_leaves(int count, int substates, int tokens, ARRAY(const long long, leaves),
                   ARRAY(const int, first_states), ARRAY(const double, words), ARRAY(float, scales),
                   ARRAY(double, inside)) {
    int leaf = THREAD;
    if (leaf >= count) return;
    long long node = leaves[3 * leaf], token = leaves[3 * leaf + 1], symbol = leaves[3 * leaf + 2];
    scales[node] = 0;
    for (long long state = first_states[symbol]; state < first_states[symbol + 1]; state++)
        inside[VALUE(node, state - first_states[symbol])] = exp(words[state * tokens + token]);
}
