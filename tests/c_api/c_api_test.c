/* Every function of the C interface, from C23. */

#include <stdio.h>
#include <stridewise.h>
#include <stridewise/dlpack.h>
#include <string.h>

static int failure_count = 0;

static void check(bool condition, const char* claim, int line) {
  if (condition) return;
  fprintf(stderr, "line %d: %s (latest error: %s)\n", line, claim, stridewise_error_message());
  ++failure_count;
}

static bool prints_as(const stridewise_layout* layout, const char* expected) {
  char text[STRIDEWISE_TEXT_SIZE];
  return stridewise_to_string(layout, text, sizeof text) == STRIDEWISE_OK &&
         strcmp(text, expected) == 0;
}

static stridewise_layout base; /* (2,3,4), row-major. */
static stridewise_layout out;

#define CHECK(claim) check(claim, #claim, __LINE__)
#define EXPECT_OK(call) CHECK((call) == STRIDEWISE_OK)
#define EXPECT_LAYOUT(call, text) CHECK((call) == STRIDEWISE_OK && prints_as(&out, text))
#define EXPECT_MESSAGE(message) CHECK(strcmp(stridewise_error_message(), message) == 0)
#define LIST(...) ((const int64_t[]){__VA_ARGS__})

static void test_construction(void) {
  const int64_t extents[] = {2, 3, 4};
  EXPECT_OK(stridewise_row_major(extents, 3, &base));
  CHECK(prints_as(&base, "(2,3,4):(12,4,1)+0"));
  EXPECT_LAYOUT(stridewise_row_major(nullptr, 0, &out), "():()+0");
  EXPECT_LAYOUT(stridewise_column_major(extents, 3, &out), "(2,3,4):(1,2,6)+0");
  EXPECT_LAYOUT(stridewise_batched_column_major(extents, 3, &out), "(2,3,4):(12,1,3)+0");
  EXPECT_LAYOUT(stridewise_channels_last(LIST(2, 3, 4, 5), 4, &out), "(2,3,4,5):(60,1,15,3)+0");
  EXPECT_LAYOUT(stridewise_padded_rows(extents, 3, 8, &out), "(2,3,4):(24,8,1)+0");
  EXPECT_LAYOUT(stridewise_axis_order(extents, LIST(1, 2, 0), 3, &out), "(2,3,4):(1,8,2)+0");
  EXPECT_LAYOUT(stridewise_with_strides(extents, LIST(-12, 4, 1), 3, &out), "(2,3,4):(-12,4,1)+12");
  EXPECT_LAYOUT(stridewise_strided(extents, LIST(0, 1, 3), 3, 5, &out), "(2,3,4):(0,1,3)+5");
}

static void test_operations(void) {
  const stridewise_index_item items[] = {
      {.kind = STRIDEWISE_INTEGER, .integer = -1},
      {.kind = STRIDEWISE_ELLIPSIS},
      {.kind = STRIDEWISE_RANGE, .range = {.start = 1, .has_start = true, .step = 2}}};
  EXPECT_LAYOUT(stridewise_index(&base, items, 3, &out), "(3,2):(4,2)+13");
  EXPECT_OK(
      stridewise_index(&base, &(stridewise_index_item){.kind = STRIDEWISE_NEW_AXIS}, 1, &out));
  CHECK(out.rank == 4 && out.extents[0] == 1);
  EXPECT_LAYOUT(stridewise_squeeze(&out, 0, &out), "(2,3,4):(12,4,1)+0");
  EXPECT_OK(stridewise_unsqueeze(&base, -1, &out));
  CHECK(out.rank == 4 && out.extents[3] == 1);
  EXPECT_LAYOUT(stridewise_squeeze_all(&out, &out), "(2,3,4):(12,4,1)+0");
  EXPECT_LAYOUT(stridewise_as_strided(&base, LIST(3, 2), LIST(5, 2), 2, 1, &out), "(3,2):(5,2)+1");
  EXPECT_LAYOUT(stridewise_permute(&base, LIST(2, 0, 1), 3, &out), "(4,2,3):(1,12,4)+0");
  EXPECT_LAYOUT(stridewise_slice(&out, 0, (stridewise_range){.step = -2}, &out),
                "(2,2,3):(-2,12,4)+3");
  EXPECT_LAYOUT(
      stridewise_slice(&base, 2, (stridewise_range){.stop = -1, .has_stop = true, .step = 1}, &out),
      "(2,3,3):(12,4,1)+0");
  EXPECT_LAYOUT(stridewise_transpose(&base, 0, -1, &out), "(4,3,2):(1,4,12)+0");
  EXPECT_LAYOUT(stridewise_move_axis(&base, 0, 2, &out), "(3,4,2):(4,1,12)+0");
  EXPECT_LAYOUT(stridewise_select(&base, 1, 2, &out), "(2,4):(12,1)+8");
  EXPECT_LAYOUT(stridewise_flip(&base, 1, &out), "(2,3,4):(12,-4,1)+8");
  EXPECT_LAYOUT(stridewise_broadcast_to(&base, LIST(5, 2, 3, 4), 4, &out),
                "(5,2,3,4):(0,12,4,1)+0");
  EXPECT_LAYOUT(stridewise_broadcast_with(&base, LIST(5, 1, 1, 1), 4, &out),
                "(5,2,3,4):(0,12,4,1)+0");
  EXPECT_LAYOUT(stridewise_view(&base, LIST(-1, 8), 2, &out), "(3,8):(8,1)+0");
  EXPECT_LAYOUT(stridewise_flatten(&base, 0, 1, &out), "(6,4):(4,1)+0");
  EXPECT_LAYOUT(stridewise_unflatten(&base, 2, LIST(2, -1), 2, &out), "(2,3,2,2):(12,4,2,1)+0");
  EXPECT_LAYOUT(stridewise_diagonal(&base, 1, 2, 1, &out), "(2,3):(12,5)+1");
  EXPECT_LAYOUT(stridewise_unfold(&base, 2, 3, 1, &out), "(2,3,2,3):(12,4,1,1)+0");
  EXPECT_LAYOUT(stridewise_reinterpret(&base, 4, 8, &out), "(2,3,2):(6,2,1)+0");
  EXPECT_LAYOUT(stridewise_coalesce(&base, 1, &out), "(24):(1)+0");

  stridewise_layout two[] = {base, {.rank = 1, .extents = {4}, .strides = {1}}};
  EXPECT_OK(stridewise_broadcast(two, 2, two));
  EXPECT_OK(stridewise_coalesce(two, 2, two));
  CHECK(prints_as(&two[0], "(6,4):(4,1)+0") && prints_as(&two[1], "(6,4):(0,1)+0"));
  EXPECT_OK(stridewise_broadcast(nullptr, 0, nullptr));

  int64_t axes[] = {2, 0, 1};
  EXPECT_OK(stridewise_inverse_permutation(axes, 3, axes));
  CHECK(axes[0] == 1 && axes[1] == 2 && axes[2] == 0);
}

static void test_queries(void) {
  const stridewise_layout columns = {.rank = 2, .offset = 5, .extents = {2, 3}, .strides = {1, 2}};
  stridewise_properties properties;
  EXPECT_OK(stridewise_describe(&columns, &properties));
  CHECK(properties.element_count == 6 && properties.lowest_address == 5 &&
        properties.highest_address == 10);
  CHECK(properties.required_size == 11 && properties.memory_order[0] == 1 &&
        properties.memory_order[1] == 0);
  CHECK(!properties.is_c_contiguous && properties.is_f_contiguous && properties.is_dense &&
        !properties.strides_descend);
  EXPECT_OK(stridewise_describe(&(stridewise_layout){.rank = 1}, &properties));
  CHECK(properties.element_count == 0 && properties.lowest_address == -1 &&
        properties.required_size == 0);

  EXPECT_OK(stridewise_check_fits(&columns, 11));
  CHECK(stridewise_check_fits(&columns, 10) == STRIDEWISE_OUT_OF_BOUNDS);
  int64_t addresses[6];
  EXPECT_OK(stridewise_address(&columns, LIST(1, -1), 2, addresses));
  CHECK(addresses[0] == 10);
  CHECK(stridewise_addresses(&columns, addresses, 5) == STRIDEWISE_OUT_OF_BOUNDS);
  EXPECT_OK(stridewise_addresses(&columns, addresses, 6));
  CHECK(memcmp(addresses, LIST(5, 7, 9, 6, 8, 10), sizeof addresses) == 0);
  bool same = true;
  CHECK(stridewise_equivalent(&base, &columns, &same) == STRIDEWISE_OK && !same);
  CHECK(stridewise_equivalent(&base, &base, &same) == STRIDEWISE_OK && same);

  stridewise_layout longest = {.rank = STRIDEWISE_MAX_RANK, .offset = INT64_MIN};
  for (size_t axis = 0; axis < longest.rank; ++axis) longest.strides[axis] = INT64_MIN;
  longest.extents[0] = INT64_MAX;
  char text[STRIDEWISE_TEXT_SIZE];
  EXPECT_OK(stridewise_to_string(&longest, text, sizeof text));
  CHECK(stridewise_to_string(&longest, text, strlen(text)) == STRIDEWISE_OUT_OF_BOUNDS);
}

static void test_overlap(void) {
  const stridewise_layout even = {.rank = 1, .extents = {4}, .strides = {2}};
  const stridewise_layout odd = {.rank = 1, .offset = 1, .extents = {2}, .strides = {6}};
  const stridewise_layout interleaved = {
      .rank = 3, .extents = {9, 9, 9}, .strides = {1009, 1103, 1301}};
  stridewise_overlap found;
  EXPECT_OK(stridewise_find_overlap(&even, 4, &odd, 4, STRIDEWISE_DEFAULT_STEPS, &found));
  CHECK(found.answer == STRIDEWISE_NO);
  EXPECT_OK(stridewise_find_overlap(&odd, 2, &even, 3, STRIDEWISE_DEFAULT_STEPS, &found));
  CHECK(found.answer == STRIDEWISE_YES && found.first[0] * 2 == found.second[0]);
  EXPECT_OK(stridewise_find_self_overlap(&interleaved, 0, &found));
  CHECK(found.answer == STRIDEWISE_UNDECIDED);
  EXPECT_OK(stridewise_find_self_overlap(&interleaved, STRIDEWISE_DEFAULT_STEPS, &found));
  CHECK(found.answer == STRIDEWISE_NO);
  EXPECT_OK(stridewise_find_index(&base, 23, STRIDEWISE_DEFAULT_STEPS, &found));
  CHECK(found.answer == STRIDEWISE_YES &&
        memcmp(found.first, LIST(1, 2, 3), 3 * sizeof(int64_t)) == 0);
}

static void test_copies(void) {
  const stridewise_layout rows = {.rank = 2, .extents = {2, 3}, .strides = {3, 1}};
  const stridewise_layout columns = {.rank = 2, .extents = {2, 3}, .strides = {1, 2}};
  const stridewise_layout self_overlapping = {.rank = 2, .extents = {2, 3}, .strides = {1, 1}};
  char to[] = "......";
  CHECK(stridewise_copy(to, 5, &columns, "abcdef", 6, &rows, 1, 1) == STRIDEWISE_OUT_OF_BOUNDS);
  CHECK(stridewise_copy(to, 6, &self_overlapping, "abcdef", 6, &rows, 1, 1) ==
        STRIDEWISE_SELF_OVERLAP);
  CHECK(stridewise_copy(to, 6, &columns, nullptr, 6, &rows, 1, 1) == STRIDEWISE_NULL_POINTER);
  CHECK(strcmp(to, "......") == 0);
  EXPECT_OK(stridewise_copy(to, 6, &columns, "abcdef", 6, &rows, 1, 0));
  CHECK(strcmp(to, "adbecf") == 0);

  stridewise_plan* plan = nullptr;
  CHECK(stridewise_plan_create(&columns, &base, 1, &plan) == STRIDEWISE_SHAPE_MISMATCH && !plan);
  CHECK(stridewise_plan_run(plan, to, 6, "ABCDEF", 6, 1) == STRIDEWISE_NULL_POINTER);
  stridewise_plan_destroy(plan);
  EXPECT_OK(stridewise_plan_create(&columns, &rows, 1, &plan));
  EXPECT_OK(stridewise_plan_run(plan, to, 6, "ABCDEF", 6, 1));
  CHECK(strcmp(to, "ADBECF") == 0);
  for (int part = 0; part < 2; ++part)
    EXPECT_OK(stridewise_plan_run_part(plan, to, 6, "123456", 6, part, 2));
  CHECK(strcmp(to, "142536") == 0);
  stridewise_plan_destroy(plan);
}

static void test_kv_caches(void) {
  int64_t elements = 0;
  int format = -1;
  CHECK(stridewise_validate_kv_cache(&base, 1, &elements) == STRIDEWISE_OK && elements == 24);
  EXPECT_LAYOUT(
      stridewise_kv_layout(base.extents, 3, STRIDEWISE_KV_HND, &stridewise_kv_axes_nhd, &out),
      "(2,3,4):(4,8,1)+0");
  CHECK(stridewise_kv_format(&out, 1, &stridewise_kv_axes_nhd, &format) == STRIDEWISE_OK &&
        format == STRIDEWISE_KV_HND);
  EXPECT_OK(stridewise_kv_format(
      &out, 1, &(stridewise_kv_axes){.token = 1, .head = 0, .dimension = 2}, &format));
  CHECK(format == STRIDEWISE_KV_NHD);
  CHECK(stridewise_kv_shard(&base, 2, 3, &stridewise_kv_axes_nhd, &out) == STRIDEWISE_OK &&
        out.offset == 8);
  EXPECT_LAYOUT(stridewise_kv_shard(&base, 1, 2, &stridewise_kv_axes_hnd, &out),
                "(1,3,4):(12,4,1)+12");
  EXPECT_LAYOUT(stridewise_kv_shard(&base, 1, 2, &stridewise_kv_axes_mla, &out),
                "(2,3,4):(12,4,1)+0");
  CHECK(stridewise_kv_shard(&base, 2, 3, nullptr, &out) == STRIDEWISE_NULL_POINTER);
  CHECK(stridewise_kv_layout(base.extents, 3, 77, &stridewise_kv_axes_nhd, &out) ==
        STRIDEWISE_BAD_ARGUMENT);
}

static void test_errors(void) {
  out = base;
  CHECK(stridewise_flip(nullptr, 0, &out) == STRIDEWISE_NULL_POINTER);
  EXPECT_MESSAGE("layout is a null pointer");
  CHECK(stridewise_flip(&base, 0, nullptr) == STRIDEWISE_NULL_POINTER);
  EXPECT_MESSAGE("result is a null pointer");
  CHECK(stridewise_permute(&base, nullptr, 3, &out) == STRIDEWISE_NULL_POINTER);
  CHECK(stridewise_row_major(LIST(1), (size_t)-1, &out) == STRIDEWISE_BAD_RANK);
  CHECK(stridewise_index(&base, &(stridewise_index_item){0}, (size_t)-1, &out) ==
        STRIDEWISE_BAD_RANK);
  CHECK(stridewise_flip(&(stridewise_layout){.rank = 65}, 0, &out) == STRIDEWISE_BAD_RANK);
  CHECK(stridewise_squeeze_all(&(stridewise_layout){.offset = -1}, &out) ==
        STRIDEWISE_OUT_OF_BOUNDS);
  CHECK(stridewise_flip(&base, 3, &out) == STRIDEWISE_BAD_AXIS);
  CHECK(stridewise_slice(&base, 0, (stridewise_range){0}, &out) == STRIDEWISE_BAD_ARGUMENT);
  CHECK(stridewise_index(&base, &(stridewise_index_item){.kind = 4}, 1, &out) ==
        STRIDEWISE_BAD_ARGUMENT);
  CHECK(stridewise_row_major(LIST(INT64_MAX, 2), 2, &out) == STRIDEWISE_OVERFLOW);
  CHECK(stridewise_reinterpret(&(stridewise_layout){1, 0, {2}, {2}}, 1, 2, &out) ==
        STRIDEWISE_NEEDS_COPY);
  CHECK(stridewise_broadcast_to(&base, LIST(2, 4, 4), 3, &out) == STRIDEWISE_SHAPE_MISMATCH);
  CHECK(prints_as(&out, "(2,3,4):(12,4,1)+0"));
  EXPECT_MESSAGE("cannot broadcast (2,3,4) to (2,4,4): axis 1 has extent 3");

  CHECK(strcmp(stridewise_status_name(STRIDEWISE_OK), "ok") == 0);
  CHECK(strcmp(stridewise_status_name(STRIDEWISE_NEEDS_COPY), "needs_copy") == 0);
  CHECK(strcmp(stridewise_status_name(STRIDEWISE_NULL_POINTER), "null_pointer") == 0);
  CHECK(strcmp(stridewise_status_name(-5), "unknown") == 0);
  CHECK(strspn(stridewise_version(), "0123456789.") >= 5);
}

static void count_release(void* count) { ++*(int*)count; }

static void test_dlpack(void) {
  constexpr DLDataType byte_type = {kDLUInt, 8, 1};
  const stridewise_layout forward = {1, 0, {3}, {1}};
  const stridewise_layout backward = {1, 2, {3}, {-1}};
  char text[] = "...";
  int release_count = 0;
  DLManagedTensorVersioned* source = nullptr;
  DLManagedTensorVersioned* destination = nullptr;
  CHECK(stridewise_to_dlpack("abc", 2, &backward, byte_type, true, &release_count, count_release,
                             &source) == STRIDEWISE_OUT_OF_BOUNDS);
  EXPECT_OK(stridewise_to_dlpack("abc", 3, &backward, byte_type, true, &release_count,
                                 count_release, &source));
  EXPECT_OK(
      stridewise_to_dlpack(text, 3, &forward, byte_type, false, nullptr, nullptr, &destination));

  const DLTensor* from = nullptr;
  const DLTensor* to = nullptr;
  CHECK(stridewise_dlpack_unwrap(source, true, &from) == STRIDEWISE_BAD_ARGUMENT);
  EXPECT_MESSAGE("DLPack: the tensor is read-only");
  EXPECT_OK(stridewise_dlpack_unwrap(source, false, &from));
  EXPECT_OK(stridewise_dlpack_unwrap(destination, true, &to));
  EXPECT_OK(stridewise_dlpack_copy(to, from, 1));
  CHECK(strcmp(text, "cba") == 0);
  CHECK(stridewise_dlpack_copy(to, nullptr, 1) == STRIDEWISE_NULL_POINTER);

  EXPECT_LAYOUT(stridewise_dlpack_layout(from, &out), "(3):(-1)+2");
  stridewise_host_tensor host = {};
  EXPECT_OK(stridewise_from_dlpack(to, &host));
  CHECK(host.buffer == text && host.buffer_size == 3 && host.item_size == 1 &&
        prints_as(&host.layout, "(3):(1)+0"));

  CHECK(release_count == 0);
  source->deleter(source);
  destination->deleter(destination);
  CHECK(release_count == 1);
}

int main(void) {
  test_construction();
  test_operations();
  test_queries();
  test_overlap();
  test_copies();
  test_kv_caches();
  test_dlpack();
  test_errors();
  return failure_count == 0 ? 0 : 1;
}
