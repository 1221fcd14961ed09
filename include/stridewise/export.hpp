#pragma once

/// Marks what a shared build exports; everything else is hidden.
#define STRIDEWISE_API __attribute__((visibility("default")))
