// Usage: import_test SAMPLES OUTPUT_GLB

#include "check.h"

static const char quad[] = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0 0.25\nf 1/1 2/1 3/1 4/1\n";
static const char* samples;

static mk_scene* load_text(const char* text, const mk_load_options* options) {
  return mk_load_memory(text, strlen(text), "quad.obj", options, &error);
}

static mk_scene* load_sample(const char* name, const mk_load_options* options) {
  char path[1024];
  snprintf(path, sizeof path, "%s/%s", samples, name);
  return mk_load(path, options, &error);
}

static void streams_point_at_the_vertices(void) {
  mk_scene* scene = load_text(quad, NULL);
  CHECK(scene && !error && same_text(scene->format, "obj") && scene->mesh_count == 1);
  const mk_primitive* primitive = scene->meshes[0]->primitives[0];
  const mk_stream* positions = &primitive->positions;
  CHECK(positions->count == 4 && positions->type == MK_F32 && positions->components == 3);
  mk_vec3 third;
  memcpy(&third, (const char*)positions->data + 2 * positions->stride, sizeof third);
  CHECK(third.x == 2 && third.y == 1);
  CHECK(primitive->topology == MK_TRIANGLES && !primitive->colors.data);
  CHECK(primitive->attribute_count == 3);

  float floats[16];
  CHECK(mk_read_floats(positions, 4, floats, 16, &error) && floats[8] == 2 && floats[11] == 1);
  CHECK(mk_read_floats(&primitive->uvs, 2, floats, 16, &error) && floats[1] == 0.75f);
  CHECK(mk_read_floats(&primitive->colors, 4, NULL, 0, &error));
  uint32_t indices[6];
  CHECK(mk_read_integers(&primitive->indices, indices, 6, &error));
  CHECK(indices[0] != indices[1] && indices[5] < 4);

  CHECK_REFUSED(mk_read_floats(positions, 4, floats, 15, &error));
  CHECK_REFUSED(mk_read_floats(positions, 17, floats, 16, &error));
  CHECK_REFUSED(mk_read_floats(positions, 3, NULL, 16, &error));
  CHECK_REFUSED(mk_read_floats(NULL, 3, floats, 16, &error));
  mk_stream packed = *positions;
  packed.stride = 0;
  CHECK_REFUSED(mk_read_floats(&packed, 3, floats, 16, &error));
  CHECK_REFUSED(mk_read_integers(positions, indices, 6, &error));
  mk_free(scene);
}

static void a_rig_can_be_walked(void) {
  mk_scene* scene = load_sample("robot.glb", NULL);
  CHECK(scene && scene->node_count == 18 && scene->root_count == 1 && scene->clip_count == 3);
  const mk_node* rig = scene->roots[0];
  CHECK(same_text(rig->name, "Rig") && !rig->parent && rig->child_count == 2);
  const mk_node* robot = rig->children[0];
  CHECK(robot->parent == rig && scene->nodes[robot->index] == robot);
  CHECK(robot->mesh == scene->meshes[0] && robot->skin->joint_count == 16);
  CHECK(same_text(robot->skin->joints[0]->name, "Hips"));
  CHECK(robot->materials[1] == robot->mesh->primitives[1]->material);
  CHECK(same_text(robot->materials[1]->name, "Shell") &&
        is_close(robot->materials[1]->roughness, 0.35f));
  CHECK(robot->mesh->primitives[0]->joints.components == 4 && robot->lod_level == MK_NONE);

  // A joint at rest undoes its inverse bind matrix.
  const float* world = robot->skin->joints[0]->world.m;
  const float* bind = robot->skin->inverse_bind[0].m;
  CHECK(world[13] > 0.1f);
  CHECK(is_close(world[1] * bind[12] + world[5] * bind[13] + world[9] * bind[14] + world[13], 0));

  const mk_clip* wave = scene->clips[2];
  CHECK(same_text(wave->name, "Wave") && wave->index == 2 && is_close(wave->duration, 2));
  const mk_channel* channel = wave->channels[0];
  float value[4];
  CHECK(mk_sample(scene, 2, 0, channel->times[1], value, 4, &error));
  CHECK(is_close(value[1], channel->values[channel->width + 1]));
  CHECK_REFUSED(mk_sample(scene, 3, 0, 0, value, 4, &error));
  CHECK_REFUSED(mk_sample(scene, 2, 48, 0, value, 4, &error));
  CHECK_REFUSED(mk_sample(scene, 2, 0, 0, value, 2, &error));
  mk_free(scene);
}

static void materials_lead_to_their_images(void) {
  mk_scene* scene = load_sample("kiln.obj", NULL);
  CHECK(scene && scene->file_count == 4);
  const mk_material* brick = scene->materials[1];
  CHECK(brick->texture_count == 2 && brick->textures[0]->slot == MK_SLOT_BASE_COLOR);
  const mk_image* image = brick->textures[0]->texture->image;
  CHECK(same_text(image->type, "png") && memcmp(image->data, "\x89PNG", 4) == 0);
  const mk_texture* bump = brick->textures[1]->texture;
  CHECK(!bump->image && bump->recipe == MK_RECIPE_BUMP && bump->channels[0].image->size > 0);
  mk_free(scene);

  const mk_load_options options = {.skip_materials = true};
  scene = load_sample("kiln.obj", &options);
  CHECK(scene && scene->image_count == 0);
  mk_free(scene);
}

static void a_pose_outlives_its_scene(void) {
  mk_scene* scene = load_sample("robot.glb", NULL);
  mk_pose* rest = mk_pose_at(scene, MK_NONE, 0, &error);
  mk_pose* waving = mk_pose_at(scene, 2, 1, &error);
  CHECK(rest && waving && waving->node_count == 18);
  CHECK_REFUSED(mk_pose_at(scene, 3, 0, &error));
  CHECK_REFUSED(mk_pose_at(scene, 0, NAN, &error));

  const mk_flatten_options posed = {.pose = waving};
  mk_flat_scene* flat = mk_flatten(scene, &posed, &error);
  CHECK(flat && flat->triangles.count == 3 * 5148 && flat->part_count == 6);
  mk_scene* twin = load_sample("robot.glb", NULL);
  CHECK_REFUSED(mk_flatten(twin, &posed, &error));
  mk_free(twin);
  mk_free(scene);

  mk_bounds still;
  mk_bounds moved;
  CHECK(mk_pose_bounds(rest, &still, &error) && is_close(still.high.y, 1.6f));
  CHECK(mk_pose_bounds(waving, &moved, &error) && moved.low.x < still.low.x - 0.05f);
  float lowest = 0;
  const mk_vec3* positions = flat->positions.data;
  for (size_t i = 0; i < flat->positions.count; ++i) lowest = fminf(lowest, positions[i].x);
  CHECK(is_close(lowest, moved.low.x));
  CHECK_REFUSED(mk_pose_bounds(rest, NULL, &error));
  mk_free(flat);
  mk_free(rest);
  mk_free(waving);
}

static void the_flat_reader_interleaves(void) {
  const mk_flat_options options = {.uv_origin_bottom_left = true};
  mk_flat_mesh* mesh = mk_load_flat_memory(quad, strlen(quad), "quad.obj",
                                           MK_FLAT_POSITION_UV_NORMAL, &options, &error);
  CHECK(mesh && mesh->vertex_count == 4 && mesh->floats_per_vertex == 8 && mesh->index_count == 6);
  CHECK(mesh->vertices[4] == 0.25f && mesh->vertices[7] == 1);
  mk_free(mesh);
  CHECK_REFUSED(mk_load_flat("quad.obj", 4, NULL, &error));
  CHECK_FAILS(mk_load_flat("absent.obj", MK_FLAT_POSITION, NULL, &error), "file-not-found");
}

static void processing_makes_a_new_scene(void) {
  mk_scene* scene = load_text(quad, NULL);
  mk_process_options options = {.tangents = MK_RECOMPUTE};
  options.call.settings = "{\"space\": {\"unit\": 0.01}, \"collision\": {\"shape\": \"mesh\"}}";
  mk_scene* processed = mk_process(scene, &options, &error);
  CHECK(processed && !scene->meshes[0]->primitives[0]->tangents.data);

  options.call.settings = "{\"wled\": true}";
  CHECK(!mk_process(scene, &options, &error) && strstr(error->hint, "weld"));
  CHECK(took_error("unknown-setting"));
  options.call.settings = "{";
  CHECK_FAILS(mk_process(scene, &options, &error), "syntax-error");
  options.normals = 3;
  CHECK_REFUSED(mk_process(scene, &options, &error));
  mk_free(scene);

  const mk_primitive* primitive = processed->meshes[0]->primitives[0];
  float positions[12];
  CHECK(mk_read_floats(&primitive->positions, 3, positions, 12, &error));
  CHECK(fmaxf(positions[3], positions[6]) == 200 && primitive->tangents.count == 4);
  CHECK(processed->shape_count == 1 && processed->shapes[0]->indices.count == 6);
  mk_free(processed);
}

static void levels_of_detail_are_shown(void) {
  mk_scene* scene = load_sample("kiln.obj", NULL);
  const mk_process_options options = {.call = {.settings = "{\"lods\": {\"maxError\": 0.2}}"}};
  mk_scene* processed = mk_process(scene, &options, &error);
  CHECK(processed);
  const mk_primitive* oven = processed->meshes[1]->primitives[0];
  CHECK(oven->lod_count > 0 && oven->lods[0]->indices.count < oven->indices.count);
  mk_free(processed);
  mk_free(scene);
}

static void saving_spares_the_source(const char* path) {
  mk_scene* scene = load_text(quad, NULL);
  mk_saved* encoded = mk_to_glb(scene, NULL, &error);
  CHECK(encoded && memcmp(encoded->data, "glTF", 4) == 0);
  mk_saved* saved = mk_save(scene, path, NULL, &error);
  CHECK(saved && saved->file_count == 1);
  mk_scene* again = mk_load(saved->files[0], NULL, &error);
  CHECK(again && again->meshes[0]->primitives[0]->positions.count == 4);
  CHECK_FAILS(mk_save(again, path, NULL, &error), "overwrite-refused");
  const mk_save_options forced = {.force = true, .compress = true};
  mk_free(mk_save(again, path, &forced, &error));
  CHECK(!error);
  mk_free(again);
  mk_free(saved);
  mk_free(encoded);
  mk_free(scene);
}

static bool count_and_cancel(float done, void* calls) {
  ++*(int*)calls;
  return done < 0;
}

static void diagnostics_have_their_place(void) {
  const char* broken = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3 9\n";
  mk_scene* scene = load_text(broken, NULL);
  CHECK(scene && scene->warning_count == 1 && scene->warnings[0]->location.line == 4);
  mk_free(scene);

  mk_load_options options = {.call = {.strict = true}};
  CHECK(!load_text(broken, &options) && error->location.line == 4 && error->detail[0] == '{');
  CHECK(same_text(error->location.file, "quad.obj") && took_error("face-index-out-of-range"));
  options.call.limits.file_bytes = 10;
  CHECK_FAILS(load_sample("kiln.obj", &options), "limit-exceeded");

  int calls = 0;
  const mk_load_options cancelled = {.call = {.progress = count_and_cancel, .user = &calls}};
  CHECK_FAILS(load_sample("kiln.obj", &cancelled), "cancelled");
  CHECK(calls > 0);
}

static void bad_arguments_are_errors(void) {
  CHECK(!mk_load(NULL, NULL, NULL));
  CHECK_REFUSED(mk_load(NULL, NULL, &error));
  CHECK_REFUSED(mk_load_memory(NULL, 5, "quad.obj", NULL, &error));
  CHECK_FAILS(mk_load_memory(NULL, 0, "quad.glb", NULL, &error), "empty-file");
  CHECK_REFUSED(mk_process(NULL, NULL, &error));
  CHECK_REFUSED(mk_save(NULL, "quad.glb", NULL, &error));
  const mk_load_options paths = {.search_path_count = 1};
  CHECK_REFUSED(load_text(quad, &paths));
  const mk_load_options newer = {.reserved = {0, 1}};
  CHECK_REFUSED(load_text(quad, &newer));
  const mk_scene zeroed = {0};
  CHECK_REFUSED(mk_to_glb(&zeroed, NULL, &error));

  // A language without types can mix objects up.
  mk_scene* scene = load_text(quad, NULL);
  mk_bounds bounds;
  CHECK_REFUSED(mk_pose_bounds((const mk_pose*)scene, &bounds, &error));
  mk_free(scene);
  mk_free(NULL);
}

int main(int argc, char** argv) {
  CHECK(argc == 3 && strchr(mk_version(), '.'));
  samples = argv[1];
  streams_point_at_the_vertices();
  a_rig_can_be_walked();
  materials_lead_to_their_images();
  a_pose_outlives_its_scene();
  the_flat_reader_interleaves();
  processing_makes_a_new_scene();
  levels_of_detail_are_shown();
  saving_spares_the_source(argv[2]);
  diagnostics_have_their_place();
  bad_arguments_are_errors();
  return 0;
}
