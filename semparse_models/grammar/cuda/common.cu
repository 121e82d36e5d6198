// What all kernels share. A chart holds logs in every semiring, and layout.py describes its order.
//
// Unless a kernel says otherwise, the threads along x take the spans of one width, so they all run
// the same rule, and the blocks along y take states, pairs or parts of the grammar.

#ifndef ARRAY  // The tests define these with bounds checks.
#define ARRAY(type, name) type* __restrict__ name
#define SHARED(type, name, size) __shared__ type name[size]
#endif
#define KERNEL extern "C" __global__ void
#define INLINE __device__ __forceinline__
#define NOTHING __int_as_float(0xff800000)  // Minus infinity.
#define NONE (-1)

#define THREAD ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define EACH(item, count) for (int item = blockIdx.y; item < (count); item += gridDim.y)

#define CHART \
    int phrases, ARRAY(const int, span_counts), ARRAY(const int, wider), ARRAY(const int, remaining)
#define OWN_CHART phrases, span_counts, wider, remaining
#define SPANS(width) span_counts[width]
// A place in one width's block, and in the whole chart.
#define IN_BLOCK(width, state, lane) ((long long)(state) * SPANS(width) + (lane))
#define AT(width, state, lane) ((long long)wider[width] * phrases + IN_BLOCK(width, state, lane))
// The lane that is some words further on in the same sentence.
#define AFTER(lane, words) \
    ((lane) - SPANS(remaining[lane] + 1) + SPANS(remaining[lane] - (words) + 1))
// A tag spans one word, so it fixes the split.
#define EACH_SPLIT(split, left, right) \
    for (int split = right < phrases ? 1 : width - 1; split < (left < phrases ? width : 2); split++)

// The bits of a float that is not negative sort as a signed integer, and others in reverse.
INLINE void raise_to(float* place, float value) {
    if (value == NOTHING) return;
    if (__float_as_int(value) >= 0)
        atomicMax((int*)place, __float_as_int(value));
    else
        atomicMin((unsigned*)place, (unsigned)__float_as_int(value));
}
