#include "stridewise/copy.hpp"

#include "c_api/marshalling.hpp"

using namespace stridewise;
using namespace stridewise::c_api;

struct stridewise_plan {
  CopyPlan plan;
};

namespace {

std::span<std::byte> make_destination_span(void* buffer, size_t size) {
  return make_span(static_cast<std::byte*>(buffer), size, "destination");
}

std::span<const std::byte> make_source_span(const void* buffer, size_t size) {
  return make_span(static_cast<const std::byte*>(buffer), size, "source");
}

}  // namespace

stridewise_status stridewise_copy(void* destination, size_t destination_size,
                                  const stridewise_layout* destination_layout, const void* source,
                                  size_t source_size, const stridewise_layout* source_layout,
                                  int64_t item_size, unsigned threads) {
  return call_and_get_status([&] {
    return copy(make_destination_span(destination, destination_size),
                read_layout(destination_layout, "destination_layout"),
                make_source_span(source, source_size), read_layout(source_layout, "source_layout"),
                item_size, {threads});
  });
}

stridewise_status stridewise_plan_create(const stridewise_layout* destination_layout,
                                         const stridewise_layout* source_layout, int64_t item_size,
                                         stridewise_plan** result) {
  return call_and_store_result(result, [&]() -> Result<stridewise_plan*> {
    const Result<CopyPlan> plan =
        CopyPlan::of(read_layout(destination_layout, "destination_layout"),
                     read_layout(source_layout, "source_layout"), item_size);
    if (!plan) return plan.error();
    return new stridewise_plan{*plan};
  });
}

stridewise_status stridewise_plan_run(const stridewise_plan* plan, void* destination,
                                      size_t destination_size, const void* source,
                                      size_t source_size, unsigned threads) {
  return call_and_get_status([&] {
    return require_non_null(plan, "plan")
        .plan.run(make_destination_span(destination, destination_size),
                  make_source_span(source, source_size), {threads});
  });
}

stridewise_status stridewise_plan_run_part(const stridewise_plan* plan, void* destination,
                                           size_t destination_size, const void* source,
                                           size_t source_size, int64_t index, int64_t count) {
  return call_and_get_status([&] {
    return require_non_null(plan, "plan")
        .plan.run_part(make_destination_span(destination, destination_size),
                       make_source_span(source, source_size), {index, count});
  });
}

void stridewise_plan_destroy(stridewise_plan* plan) { delete plan; }
