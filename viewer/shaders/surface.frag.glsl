// glTF's metallic-roughness material under the light of environment.glsl.

const int base_color_map = 0;
const int metallic_roughness_map = 1;
const int normal_map = 2;
const int occlusion_map = 3;
const int emissive_map = 4;
const int transmission_map = 5;
const int specular_map = 6;
const int specular_color_map = 7;

uniform sampler2D maps[8];
uniform int map_sets[8];  // The UV set, or -1 for an empty slot.
uniform mat3x2 map_transforms[8];

uniform vec4 base_color;
uniform float metallic;
uniform float roughness;
uniform vec3 emissive;
uniform bool unlit;
uniform float ior;
uniform float specular;
uniform vec3 specular_color;
uniform float normal_scale;
uniform bool normal_lacks_z;
uniform float occlusion_strength;
uniform float alpha_cutoff;
uniform bool blends;

uniform float transmission;
uniform float thickness;
uniform vec3 attenuation_color;
uniform float attenuation_density;
uniform sampler2D behind;  // The opaque scene.

vec2 uv_of(int map) {
  vec4 pair = map_sets[map] < 2 ? vertex.uv01 : vertex.uv23;
  return (map_sets[map] & 1) == 0 ? pair.xy : pair.zw;
}

vec4 texel_of(sampler2D image, int map) {
  if (map_sets[map] < 0) return vec4(1.0);
  return texture(image, map_transforms[map] * vec3(uv_of(map), 1.0));
}

// The mesh's own tangents, or else ones from how the UVs change across the screen.
mat3 tangent_frame(vec3 normal) {
  vec2 uv = uv_of(normal_map);
  vec2 uv_x = dFdx(uv);
  vec2 uv_y = dFdy(uv);
  vec3 position_x = dFdx(vertex.position);
  vec3 position_y = dFdy(vertex.position);
  float orientation = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
  vec3 along_u = (position_x * uv_y.y - position_y * uv_x.y) * orientation;
  vec3 along_v = (position_y * uv_x.x - position_x * uv_y.x) * orientation;

  bool authored = vertex.tangent.w != 0.0;
  vec3 tangent = authored ? vertex.tangent.xyz : along_u;
  tangent -= normal * dot(normal, tangent);
  if (dot(tangent, tangent) == 0.0) return mat3(vec3(0.0), vec3(0.0), normal);
  tangent = normalize(tangent);
  vec3 bitangent = cross(normal, tangent);
  // Green points up in the image, and v runs down.
  return mat3(tangent, bitangent * sign(authored ? vertex.tangent.w : -dot(bitangent, along_v)),
              normal);
}

vec3 shading_normal() {
  vec3 normal = surface_normal();
  if (map_sets[normal_map] >= 0) {
    vec3 bent = texel_of(maps[normal_map], normal_map).xyz * 2.0 - 1.0;
    if (normal_lacks_z) bent.z = sqrt(max(1.0 - dot(bent.xy, bent.xy), 0.0));
    bent = tangent_frame(normal) * vec3(bent.xy * normal_scale, bent.z);
    if (dot(bent, bent) > 0.0) normal = normalize(bent);
  }
  return normal * side();
}

// The scene as seen through the surface: bent and absorbed over its thickness, blurred if rough.
vec3 transmitted(vec3 normal, vec3 to_eye, float rough) {
  float depth = thickness * vertex.scale;
  vec3 exit = vertex.position + refract(-to_eye, normal, 1.0 / max(ior, 1.0)) * depth;
  vec4 clip = projection * vec4(exit, 1.0);
  float blur = log2(float(textureSize(behind, 0).y)) * rough * clamp(ior * 2.0 - 2.0, 0.0, 1.0);
  vec3 seen = textureLod(behind, clip.xy / clip.w * 0.5 + 0.5, blur).rgb;
  return seen * pow(max(attenuation_color, 1e-6), vec3(depth * attenuation_density));
}

vec3 shade(vec3 albedo) {
  vec4 packed_texel = texel_of(maps[metallic_roughness_map], metallic_roughness_map);
  float metal = clamp(metallic * packed_texel.b, 0.0, 1.0);
  float rough = clamp(roughness * packed_texel.g, 0.0, 1.0);
  float exposure = mix(1.0, texel_of(maps[occlusion_map], occlusion_map).r, occlusion_strength);
  float clear = transmission * texel_of(maps[transmission_map], transmission_map).r;
  vec3 glow = emissive * texel_of(maps[emissive_map], emissive_map).rgb;
  float shine = specular * texel_of(maps[specular_map], specular_map).a;
  vec3 tint = specular_color * texel_of(maps[specular_color_map], specular_color_map).rgb;

  vec3 normal = shading_normal();
  vec3 to_eye = normalize(-vertex.position);

  // Schlick's Fresnel term, whose rise at grazing angles a rough surface flattens. Its last few
  // degrees are thinner than a pixel, and would only make outlines sparkle.
  float grazing = pow(1.0 - clamp(abs(dot(normal, to_eye)), 0.2, 0.999), 5.0) * (1.0 - rough);
  float ratio = (ior - 1.0) / (ior + 1.0);
  vec3 coat = mix(min(ratio * ratio * tint, 1.0), vec3(1.0), grazing) * shine;
  vec3 reflectance = mix(coat, mix(albedo, vec3(1.0), grazing), metal);
  vec3 body = albedo * (1.0 - metal) * (1.0 - max(coat.r, max(coat.g, coat.b)));

  vec3 reflected = mix(reflect(-to_eye, normal), normal, rough * rough * rough);
  vec3 light = reflectance * specular_light(normalize(reflected), rough) +
               body * (1.0 - clear) * diffuse_light(normal);
  vec3 color = tone_map(light * exposure + glow);
  // What lies behind has been tone mapped already.
  if (transmission > 0.0) color += body * clear * transmitted(normal, to_eye, rough);
  return color;
}

void main() {
  vec4 albedo = base_color * vertex.color * texel_of(maps[base_color_map], base_color_map);
  vec3 color = albedo.rgb;
  if (!unlit) {
    vec3 shaded = shade(albedo.rgb);
    color = has_faces || has_normal() ? shaded : albedo.rgb + emissive;
  }
  // Last, because the derivatives above need every neighbour.
  if (albedo.a < alpha_cutoff) discard;
  pixel = vec4(color, blends ? albedo.a : 1.0);
}
