// What all kernels share. A chart is laid out as on the CPU, but holds logs in every semiring.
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

#define CHART int sentences, int length, int phrases
#define THREAD ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define ROW ((long long)sentences * length)
#define SPANS(width) ((length - (width) + 1) * sentences)
#define AT(width, state, lane) (((long long)(length - (width)) * phrases + (state)) * ROW + (lane))
#define EACH(item, count) for (int item = blockIdx.y; item < (count); item += gridDim.y)
// A tag spans one word, so it fixes the split.
#define EACH_SPLIT(split, left, right) \
    for (int split = right < phrases ? 1 : width - 1; split < (left < phrases ? width : 2); split++)

// A sentence's derivation is a queue of rows: a start, an end and a state. `counts` has its length.
#define QUEUE(sentence, row, column) queue[((sentence) * (2 * length - 1) + (row)) * 3 + (column)]
#define PUSH(sentence, start, end, state)                                                     \
    QUEUE(sentence, counts[sentence], 0) = start, QUEUE(sentence, counts[sentence], 1) = end, \
                                      QUEUE(sentence, counts[sentence], 2) = state,           \
                                      counts[sentence]++

// The bits of a float that is not negative sort as a signed integer, and others in reverse.
INLINE void raise_to(float* place, float value) {
    if (value == NOTHING) return;
    if (__float_as_int(value) >= 0)
        atomicMax((int*)place, __float_as_int(value));
    else
        atomicMin((unsigned*)place, (unsigned)__float_as_int(value));
}
