// Applies the binary rules from their tables, for Viterbi.
//
// A block of threads takes one block of the grammar, along x, and one group of spans, along y. So
// those that run together read the same part of the chart. Each warp has all the group's spans.
// The warps first divide up the tiles, whose products go to shared memory, and then the parents.

#define WARP 32
#define UNROLLED(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)

struct alignas(4 * OWN) Spans {
    float of[OWN];
};
struct alignas(16) Four {
    float of[4];
};

// A run has one parent's rules, in groups of four. An item of `cells` packs a byte for each rule.
KERNEL __launch_bounds__(WARPS* WARP, 2) rules(
    CHART, int width, ARRAY(const int, kinds), ARRAY(const int, first_tiles),
    ARRAY(const int, children), ARRAY(const int, first_runs), ARRAY(const int, starts),
    ARRAY(const int, parents), ARRAY(const unsigned, cells), ARRAY(const float, weights),
    ARRAY(const float, top), ARRAY(float, bottom)) {
    SHARED(Spans, products, TILES * SIDE * SIDE * WARP);
    int block = blockIdx.x, warp = threadIdx.x / WARP, column = threadIdx.x % WARP;
    int first = kinds[block] & RIGHT_IS_TAG ? width - 1 : 1;
    int stop = kinds[block] & LEFT_IS_TAG ? 2 : width;
    EACH(group, (SPANS(width) - 1) / (WARP * OWN) + 1) {
        int lanes[OWN];  // The threads past the last span repeat its work.
        UNROLLED(own, OWN) lanes[own] = min((group * OWN + own) * WARP + column, SPANS(width) - 1);
        for (int tile = first_tiles[block] + warp; tile < first_tiles[block + 1]; tile += WARPS) {
            Spans best[SIDE * SIDE];
            UNROLLED(cell, SIDE * SIDE) UNROLLED(own, OWN) best[cell].of[own] = NOTHING;
#pragma unroll 1
            for (int split = first; split < stop; split++) {
                Spans right[SIDE];
                UNROLLED(own, OWN) UNROLLED(place, SIDE) {
                    int state = children[(2 * tile + 1) * SIDE + place];
                    right[place].of[own] = top[AT(width - split, state, AFTER(lanes[own], split))];
                }
                UNROLLED(row, SIDE) UNROLLED(own, OWN) {
                    float left = top[AT(split, children[2 * tile * SIDE + row], lanes[own])];
                    UNROLLED(place, SIDE) {
                        float& product = best[row * SIDE + place].of[own];
                        product = fmaxf(product, left + right[place].of[own]);
                    }
                }
            }
            int base = (tile - first_tiles[block]) * SIDE * SIDE;
            UNROLLED(cell, SIDE * SIDE) products[(base + cell) * WARP + column] = best[cell];
        }
        __syncthreads();

        for (int run = first_runs[block] + warp; run < first_runs[block + 1]; run += WARPS) {
            Spans best;
            UNROLLED(own, OWN) best.of[own] = NOTHING;
#pragma unroll 2
            for (int four = starts[run]; four < starts[run + 1]; four++) {
                unsigned bytes = cells[four];
                Four weight = *(const Four*)&weights[4 * four];
                UNROLLED(rule, 4) {
                    Spans product = products[(bytes >> 8 * rule & 255) * WARP + column];
                    UNROLLED(own, OWN) best.of[own] =
                        fmaxf(best.of[own], product.of[own] + weight.of[rule]);
                }
            }
            UNROLLED(own, OWN) raise_to(&bottom[AT(width, parents[run], lanes[own])], best.of[own]);
        }
        __syncthreads();
    }
}
