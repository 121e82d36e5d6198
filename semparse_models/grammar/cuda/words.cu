#define VALUE(state) values[(long long)(state) * tokens + lanes[token]]

// Fills the one-word spans, for one token a thread. `rows` has each token's word and signature,
// `tags` its row of `allowed` or NONE, and `lanes` its lane.
KERNEL words(int states, int tokens, ARRAY(const int, rows), ARRAY(const double, shares),
             ARRAY(const int, tags), ARRAY(const int, lanes), ARRAY(const int, starts),
             ARRAY(const int, entry_states), ARRAY(const double, weights),
             ARRAY(const bool, allowed), ARRAY(double, values)) {
    int token = THREAD;
    if (token >= tokens) return;
    for (int kind = 1; kind >= 0; kind--) {
        int row = rows[2 * token + kind];
        for (int entry = starts[row]; entry < starts[row + 1]; entry++)
            if (weights[entry] > 0)
                VALUE(entry_states[entry]) = log(weights[entry] * (kind ? shares[token] : 1.0));
    }
    if (tags[token] == NONE) return;
    bool is_known = false;
    for (int state = 0; state < states; state++)
        is_known |= allowed[tags[token] * states + state] && VALUE(state) > NOTHING;
    for (int state = 0; state < states; state++) {
        if (!allowed[tags[token] * states + state])
            VALUE(state) = NOTHING;
        else if (!is_known)
            VALUE(state) = 0;
    }
}
