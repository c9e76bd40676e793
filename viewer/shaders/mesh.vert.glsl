// Skins and places a vertex. An attribute that the mesh lacks is zero, or white for the colour.

layout(location = 0) in vec3 stored_position;
layout(location = 1) in vec3 stored_normal;
layout(location = 2) in vec4 stored_tangent;
layout(location = 3) in vec4 color;
layout(location = 4) in vec2 uv[4];
layout(location = 8) in vec4 joints[2];
layout(location = 10) in vec4 weights[2];
layout(location = 12) in mat4 placement;

uniform mat4 view;
uniform mat4 projection;
uniform bool skinned;
uniform samplerBuffer palette;  // Four texels for each joint.

// What undoes quantisation. For UVs, the scale is in xy and the offset in zw.
uniform vec3 position_offset;
uniform vec3 position_scale;
uniform vec4 uv_boxes[4];
uniform bool octahedral_normal;
uniform bool octahedral_tangent;

out Vertex {
  vec3 position;
  centroid vec3 normal;
  vec4 tangent;
  centroid vec4 color;
  vec4 uv01;
  vec4 uv23;
  float scale;
} vertex;

// Blended surfaces are drawn twice, and must land on the same depths.
invariant gl_Position;

mat4 joint_matrix(float joint) {
  int first = int(joint) * 4;
  return mat4(texelFetch(palette, first), texelFetch(palette, first + 1),
              texelFetch(palette, first + 2), texelFetch(palette, first + 3));
}

mat4 skin_matrix() {
  mat4 sum = mat4(0.0);
  float total = 0.0;
  for (int i = 0; i < 8; ++i) {
    float weight = weights[i / 4][i % 4];
    if (weight > 0.0) {
      sum += weight * joint_matrix(joints[i / 4][i % 4]);
      total += weight;
    }
  }
  return total > 0.0 ? sum / total : joint_matrix(joints[0].x);
}

vec3 unit_or_zero(vec3 v) { return dot(v, v) > 0.0 ? normalize(v) : v; }

vec3 from_octahedron(vec2 v) {
  float z = 1.0 - abs(v.x) - abs(v.y);
  float fold = max(-z, 0.0);
  return normalize(vec3(v.x + (v.x < 0.0 ? fold : -fold), v.y + (v.y < 0.0 ? fold : -fold), z));
}

vec2 uv_of(int set) { return uv_boxes[set].zw + uv_boxes[set].xy * uv[set]; }

void main() {
  vec3 position = position_offset + position_scale * stored_position;
  vec3 normal = octahedral_normal ? from_octahedron(stored_normal.xy) : stored_normal;
  vec4 tangent = stored_tangent;
  if (octahedral_tangent) {
    tangent = vec4(from_octahedron(vec2(tangent.x, abs(tangent.y) * 2.0 - 1.0)), sign(tangent.y));
  }

  mat4 to_camera = view * placement;
  if (skinned) to_camera *= skin_matrix();
  mat3 m = mat3(to_camera);
  float scale = (length(m[0]) + length(m[1]) + length(m[2])) / 3.0;
  m /= scale;

  // The cofactors turn normals as the inverse transpose does, also where there is no inverse.
  mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  float handedness = dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;

  vertex.position = (to_camera * vec4(position, 1.0)).xyz;
  vertex.normal = unit_or_zero(cofactors * normal) * handedness;
  vertex.tangent = vec4(unit_or_zero(m * tangent.xyz), tangent.w * handedness);
  vertex.color = color;
  vertex.uv01 = vec4(uv_of(0), uv_of(1));
  vertex.uv23 = vec4(uv_of(2), uv_of(3));
  vertex.scale = scale;
  gl_Position = projection * vec4(vertex.position, 1.0);
}
