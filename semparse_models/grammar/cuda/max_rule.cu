// Max-rule decoding, over a chart of symbols. Its posteriors come from the charts of states that
// sums.cu filled, which lie end to end for the grammars of a product.

#define MEMBERS int members, ARRAY(const int, member_phrases), ARRAY(const int, member_rows)
#define OWN_MEMBERS members, member_phrases, member_rows
#define IN(member, width, state, lane)                                                          \
    ((member_rows[member] + (long long)(length - (width)) * member_phrases[member] + (state)) * \
         ROW +                                                                                  \
     (lane))
// The entries of each rule in each grammar. `children` has a left and a right one for each.
#define ENTRIES                                                                      \
    ARRAY(const int, starts), ARRAY(const int, parents), ARRAY(const int, children), \
        ARRAY(const double, weights)
#define OWN_ENTRIES starts, parents, children, weights

// The log of the product of an edge's posteriors. A chain has `split` 0 and no left child, and a
// tag's own posterior is that of the rule from it to itself, with one chart above and below.
INLINE double edge_score(CHART, MEMBERS, ENTRIES, ARRAY(const double, above),
                         ARRAY(const double, below), int rule, int width, int lane, int split) {
    double score = 0;
    bool is_alive = false;
    for (int member = 0; member < members; member++) {
        double posterior = 0;
        for (int entry = starts[rule * members + member];
             entry < starts[rule * members + member + 1]; entry++) {
            double term = above[IN(member, width, parents[entry], lane)] + weights[entry];
            if (split) term += below[IN(member, split, children[2 * entry], lane)];
            term +=
                below[IN(member, width - split, children[2 * entry + 1], lane + split * sentences)];
            posterior += expf((float)term);
        }
        is_alive |= posterior > 0;
        score += log(fmax(posterior, FLOOR));
    }
    return is_alive ? score : NOTHING;
}

#define EDGE(above, below, rule, split)                                                         \
    edge_score(sentences, length, phrases, OWN_MEMBERS, OWN_ENTRIES, above, below, rule, width, \
               lane, split)

// Scores each symbol below a span's chain. One whose own score is under `floor` is left out.
// The rules are numbered binary ones first, then chains, then each symbol's rule to itself.
KERNEL choose_rules(CHART, MEMBERS, ENTRIES, int width, int symbols, int first_identity,
                    double floor, ARRAY(const int, first_rules), ARRAY(const int, rules),
                    ARRAY(const double, outside), ARRAY(const double, bottom),
                    ARRAY(const double, top), ARRAY(const double, best_tops),
                    ARRAY(double, best_bottoms), ARRAY(int, choices)) {
    int lane = THREAD;
    if (lane >= SPANS(width)) return;
    EACH(symbol, symbols) {
        double own = EDGE(outside, bottom, first_identity + symbol, 0), best = NOTHING;
        int stop = width > 1 && own > floor ? first_rules[symbol + 1] : 0;
        for (int rule = first_rules[symbol]; rule < stop; rule++) {
            int left = rules[3 * rule + 1], right = rules[3 * rule + 2];
            EACH_SPLIT(split, left, right) {
                double score = best_tops[AT(split, left, lane)] +
                               best_tops[AT(width - split, right, lane + split * sentences)];
                if (score > best) score += EDGE(outside, top, rule, split);  // It can only fall.
                if (score > best)
                    best = score, choices[AT(width, symbol, lane)] = rule * length + split;
            }
        }
        best_bottoms[AT(width, symbol, lane)] = width == 1 && own > floor ? own : best;
    }
}

// `chains` lists the chains by their top symbols.
KERNEL choose_chains(CHART, MEMBERS, ENTRIES, int width, int symbols,
                     ARRAY(const int, first_chains), ARRAY(const int, chains),
                     ARRAY(const int, rules), ARRAY(const double, outside),
                     ARRAY(const double, bottom), ARRAY(const double, best_bottoms),
                     ARRAY(double, best_tops), ARRAY(int, choices)) {
    int lane = THREAD;
    if (lane >= SPANS(width)) return;
    EACH(symbol, symbols) {
        double best = NOTHING;
        for (int place = first_chains[symbol]; place < first_chains[symbol + 1]; place++) {
            int rule = chains[place], child = rules[3 * rule + 2];
            double score = child < symbols ? best_bottoms[AT(width, child, lane)] : NOTHING;
            if (score > best) score += EDGE(outside, bottom, rule, 0);
            if (score > best) best = score, choices[AT(width, symbol, lane)] = rule;
        }
        best_tops[AT(width, symbol, lane)] = best;
    }
}

// Follows the choices down from each queue's first row, and turns each symbol into its chain.
KERNEL follow(CHART, ARRAY(const int, rules), ARRAY(const int, chain_choices),
              ARRAY(const int, rule_choices), ARRAY(int, counts), ARRAY(int, queue)) {
    int sentence = THREAD;
    if (sentence >= sentences) return;
    for (int row = 0; row < counts[sentence]; row++) {
        int start = QUEUE(sentence, row, 0), end = QUEUE(sentence, row, 1),
            lane = start * sentences + sentence;
        int chain = chain_choices[AT(end - start, QUEUE(sentence, row, 2), lane)];
        QUEUE(sentence, row, 2) = chain;
        if (end - start == 1) continue;
        int choice = rule_choices[AT(end - start, rules[3 * chain + 2], lane)];
        PUSH(sentence, start, start + choice % length, rules[3 * (choice / length) + 1]);
        PUSH(sentence, start + choice % length, end, rules[3 * (choice / length) + 2]);
    }
}
