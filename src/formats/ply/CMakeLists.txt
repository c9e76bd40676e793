target_sources(meshkiln PRIVATE
  attributes.cpp
  body.cpp
  exact_values.cpp
  header.cpp
  outline.cpp
  primitives.cpp
  reader.cpp)
