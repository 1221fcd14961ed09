/* The C interface: a layer over the C++ one, with the same meanings. It compiles as C99 to C23.
 *
 * A function that can fail returns a status, and then writes nothing. Its result comes last, and
 * may be the same object as an argument. A list is a pointer and a count; the pointer may be null
 * if the count is 0. Any other null pointer is an error, unless a comment allows it. Every function
 * may be called from any thread. */

#ifndef STRIDEWISE_H
#define STRIDEWISE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Errors */

typedef enum stridewise_status {
  STRIDEWISE_OK = 0,
  STRIDEWISE_BAD_RANK = 1,
  STRIDEWISE_BAD_AXIS = 2,
  STRIDEWISE_BAD_ARGUMENT = 3,
  STRIDEWISE_SHAPE_MISMATCH = 4,
  STRIDEWISE_OVERFLOW = 5,
  STRIDEWISE_OUT_OF_BOUNDS = 6,
  STRIDEWISE_NEEDS_COPY = 7,
  STRIDEWISE_SELF_OVERLAP = 8,
  STRIDEWISE_NULL_POINTER = 100,
  STRIDEWISE_SYSTEM_ERROR = 101 /* An allocation failed. */
} stridewise_status;

/* "ok", "bad_axis" and so on; "unknown" for any other value. */
const char* stridewise_status_name(int status);

/* The message of this thread's latest failure. It stays until the next one. */
const char* stridewise_error_message(void);

/* "0.1.0", for example. */
const char* stridewise_version(void);

/* Layouts */

#define STRIDEWISE_MAX_RANK 64

/* Plain data, counted in elements. The caller may set the fields: every function checks them. */
typedef struct stridewise_layout {
  size_t rank;
  int64_t offset;
  int64_t extents[STRIDEWISE_MAX_RANK];
  int64_t strides[STRIDEWISE_MAX_RANK];
} stridewise_layout;

stridewise_status stridewise_strided(const int64_t* extents, const int64_t* strides, size_t rank,
                                     int64_t offset, stridewise_layout* result);
stridewise_status stridewise_row_major(const int64_t* extents, size_t rank,
                                       stridewise_layout* result);
stridewise_status stridewise_column_major(const int64_t* extents, size_t rank,
                                          stridewise_layout* result);
stridewise_status stridewise_batched_column_major(const int64_t* extents, size_t rank,
                                                  stridewise_layout* result);
stridewise_status stridewise_channels_last(const int64_t* extents, size_t rank,
                                           stridewise_layout* result);
stridewise_status stridewise_padded_rows(const int64_t* extents, size_t rank, int64_t pitch,
                                         stridewise_layout* result);
/* Dense, with `axes` listed from slowest to fastest. */
stridewise_status stridewise_axis_order(const int64_t* extents, const int64_t* axes, size_t rank,
                                        stridewise_layout* result);
/* These strides, and the offset that puts the lowest address at 0. */
stridewise_status stridewise_with_strides(const int64_t* extents, const int64_t* strides,
                                          size_t rank, stridewise_layout* result);

/* Operations */

/* Python's `start:stop:step`. A bound counts only if its flag is set. */
typedef struct stridewise_range {
  int64_t start, stop, step;
  bool has_start, has_stop;
} stridewise_range;

enum { STRIDEWISE_INTEGER, STRIDEWISE_RANGE, STRIDEWISE_NEW_AXIS, STRIDEWISE_ELLIPSIS };

/* One entry of NumPy's basic indexing. `kind` is one of the four above. */
typedef struct stridewise_index_item {
  int kind;
  int64_t integer;
  stridewise_range range;
} stridewise_index_item;

stridewise_status stridewise_as_strided(const stridewise_layout* layout, const int64_t* extents,
                                        const int64_t* strides, size_t rank, int64_t offset,
                                        stridewise_layout* result);
stridewise_status stridewise_permute(const stridewise_layout* layout, const int64_t* axes,
                                     size_t count, stridewise_layout* result);
stridewise_status stridewise_transpose(const stridewise_layout* layout, int64_t axis0,
                                       int64_t axis1, stridewise_layout* result);
stridewise_status stridewise_move_axis(const stridewise_layout* layout, int64_t source,
                                       int64_t destination, stridewise_layout* result);
stridewise_status stridewise_slice(const stridewise_layout* layout, int64_t axis,
                                   stridewise_range range, stridewise_layout* result);
stridewise_status stridewise_select(const stridewise_layout* layout, int64_t axis, int64_t index,
                                    stridewise_layout* result);
stridewise_status stridewise_flip(const stridewise_layout* layout, int64_t axis,
                                  stridewise_layout* result);
/* A `count` above 129 gives STRIDEWISE_BAD_RANK, and no item is read. */
stridewise_status stridewise_index(const stridewise_layout* layout,
                                   const stridewise_index_item* items, size_t count,
                                   stridewise_layout* result);
stridewise_status stridewise_squeeze(const stridewise_layout* layout, int64_t axis,
                                     stridewise_layout* result);
stridewise_status stridewise_squeeze_all(const stridewise_layout* layout,
                                         stridewise_layout* result);
stridewise_status stridewise_unsqueeze(const stridewise_layout* layout, int64_t axis,
                                       stridewise_layout* result);
stridewise_status stridewise_broadcast_to(const stridewise_layout* layout, const int64_t* extents,
                                          size_t rank, stridewise_layout* result);
stridewise_status stridewise_broadcast_with(const stridewise_layout* layout, const int64_t* extents,
                                            size_t rank, stridewise_layout* result);
stridewise_status stridewise_view(const stridewise_layout* layout, const int64_t* extents,
                                  size_t rank, stridewise_layout* result);
stridewise_status stridewise_flatten(const stridewise_layout* layout, int64_t first_axis,
                                     int64_t last_axis, stridewise_layout* result);
stridewise_status stridewise_unflatten(const stridewise_layout* layout, int64_t axis,
                                       const int64_t* extents, size_t count,
                                       stridewise_layout* result);
stridewise_status stridewise_diagonal(const stridewise_layout* layout, int64_t axis0, int64_t axis1,
                                      int64_t offset, stridewise_layout* result);
stridewise_status stridewise_unfold(const stridewise_layout* layout, int64_t axis, int64_t size,
                                    int64_t step, stridewise_layout* result);
stridewise_status stridewise_reinterpret(const stridewise_layout* layout, int64_t from_size,
                                         int64_t to_size, stridewise_layout* result);

/* Each of these takes a list of `count` entries, and writes as many results. */
stridewise_status stridewise_broadcast(const stridewise_layout* layouts, size_t count,
                                       stridewise_layout* results);
stridewise_status stridewise_coalesce(const stridewise_layout* layouts, size_t count,
                                      stridewise_layout* results);
stridewise_status stridewise_inverse_permutation(const int64_t* axes, size_t count,
                                                 int64_t* results);

/* Queries */

typedef struct stridewise_properties {
  int64_t element_count;
  int64_t lowest_address, highest_address; /* -1 for an empty layout. */
  int64_t required_size;
  bool is_c_contiguous, is_f_contiguous, is_dense, strides_descend;
  int64_t memory_order[STRIDEWISE_MAX_RANK];
} stridewise_properties;

stridewise_status stridewise_describe(const stridewise_layout* layout,
                                      stridewise_properties* result);
stridewise_status stridewise_check_fits(const stridewise_layout* layout, int64_t storage_size);
stridewise_status stridewise_address(const stridewise_layout* layout, const int64_t* index,
                                     size_t count, int64_t* result);
/* Every address in row-major order. `capacity` must be the element count or more. */
stridewise_status stridewise_addresses(const stridewise_layout* layout, int64_t* results,
                                       size_t capacity);
stridewise_status stridewise_equivalent(const stridewise_layout* a, const stridewise_layout* b,
                                        bool* result);

/* Enough for the text of any layout, with its terminating zero. */
#define STRIDEWISE_TEXT_SIZE 2048

/* "(2,3):(3,1)+0". */
stridewise_status stridewise_to_string(const stridewise_layout* layout, char* text,
                                       size_t capacity);

/* Overlap */

typedef enum stridewise_answer {
  STRIDEWISE_NO = 0,
  STRIDEWISE_YES = 1,
  STRIDEWISE_UNDECIDED = 2
} stridewise_answer;

/* On STRIDEWISE_YES, the indices of the witness. `stridewise_find_index` sets only `first`. */
typedef struct stridewise_overlap {
  stridewise_answer answer;
  int64_t first[STRIDEWISE_MAX_RANK];
  int64_t second[STRIDEWISE_MAX_RANK];
} stridewise_overlap;

#define STRIDEWISE_DEFAULT_STEPS (INT64_C(1) << 22)

stridewise_status stridewise_find_overlap(const stridewise_layout* a, int64_t a_item_size,
                                          const stridewise_layout* b, int64_t b_item_size,
                                          int64_t steps, stridewise_overlap* result);
stridewise_status stridewise_find_self_overlap(const stridewise_layout* layout, int64_t steps,
                                               stridewise_overlap* result);
stridewise_status stridewise_find_index(const stridewise_layout* layout, int64_t address,
                                        int64_t steps, stridewise_overlap* result);

/* Copy. Buffer sizes are in bytes, and `threads` is the maximum count, or 0 for all. */

stridewise_status stridewise_copy(void* destination, size_t destination_size,
                                  const stridewise_layout* destination_layout, const void* source,
                                  size_t source_size, const stridewise_layout* source_layout,
                                  int64_t item_size, unsigned threads);

typedef struct stridewise_plan stridewise_plan;

stridewise_status stridewise_plan_create(const stridewise_layout* destination_layout,
                                         const stridewise_layout* source_layout, int64_t item_size,
                                         stridewise_plan** result);
stridewise_status stridewise_plan_run(const stridewise_plan* plan, void* destination,
                                      size_t destination_size, const void* source,
                                      size_t source_size, unsigned threads);
/* Part `index` of `count`, on the calling thread. */
stridewise_status stridewise_plan_run_part(const stridewise_plan* plan, void* destination,
                                           size_t destination_size, const void* source,
                                           size_t source_size, int64_t index, int64_t count);
/* `plan` may be null. */
void stridewise_plan_destroy(stridewise_plan* plan);

/* KV caches. A format is one of these four. */

enum { STRIDEWISE_KV_NHD, STRIDEWISE_KV_HND, STRIDEWISE_KV_BOTH, STRIDEWISE_KV_UNKNOWN };

typedef struct stridewise_kv_axes {
  int64_t token, head, dimension;
} stridewise_kv_axes;

/* For `head`: all heads share the cache. */
#define STRIDEWISE_KV_NO_HEAD_AXIS INT64_MIN

/* The axes of common cache shapes; see stridewise/kv_format.hpp. */
extern const stridewise_kv_axes stridewise_kv_axes_nhd;
extern const stridewise_kv_axes stridewise_kv_axes_hnd;
extern const stridewise_kv_axes stridewise_kv_axes_mla;
extern const stridewise_kv_axes stridewise_kv_axes_flashinfer_nhd;
extern const stridewise_kv_axes stridewise_kv_axes_flashinfer_hnd;
extern const stridewise_kv_axes stridewise_kv_axes_vllm_flash_attention;
extern const stridewise_kv_axes stridewise_kv_axes_vllm_paged_key;
extern const stridewise_kv_axes stridewise_kv_axes_vllm_paged_value;

stridewise_status stridewise_validate_kv_cache(const stridewise_layout* layers, size_t count,
                                               int64_t* elements_per_layer);
stridewise_status stridewise_kv_format(const stridewise_layout* layers, size_t count,
                                       const stridewise_kv_axes* axes, int* format);
stridewise_status stridewise_kv_shard(const stridewise_layout* layer, int64_t rank,
                                      int64_t world_size, const stridewise_kv_axes* axes,
                                      stridewise_layout* result);
/* To convert a layer, copy it to this layout. */
stridewise_status stridewise_kv_layout(const int64_t* extents, size_t rank, int format,
                                       const stridewise_kv_axes* axes, stridewise_layout* result);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
