// Usage: runtime_test CATALOG_OF_THE_SAMPLES

#include "check.h"

static mk_catalog* catalog;

static mk_scene_asset* load_scene(const char* source) {
  mk_guid guid;
  CHECK(mk_default_scene(catalog, source, &guid, &error));
  mk_scene_asset* scene = mk_load_scene_asset(catalog, &guid, &error);
  CHECK(scene);
  return scene;
}

static uint32_t node_named(const mk_scene_asset* scene, const char* name) {
  uint32_t node = 0;
  while (node < scene->node_count && !same_text(scene->nodes[node]->name, name)) ++node;
  CHECK(node < scene->node_count);
  return node;
}

static void each_kind_loads_by_guid(void) {
  const char* text = "505ac3ed-bca8-5380-9ad7-bed2b6340d81";
  mk_guid guid;
  char printed[37];
  CHECK(mk_parse_guid(text, &guid, &error) && guid.bytes[0] == 0x50);
  CHECK(mk_print_guid(&guid, printed, sizeof printed, &error) && same_text(printed, text));
  CHECK_REFUSED(mk_print_guid(&guid, printed, 36, &error));
  CHECK_REFUSED(mk_parse_guid("505ac3ed", &guid, &error));

  mk_mesh_asset* mesh = mk_load_mesh_asset(catalog, &guid, &error);
  CHECK(mesh && same_text(mesh->info.key, "mesh:Robot") && mesh->submesh_count == 6);
  CHECK(mesh->indices.count == 3 * 5148 && is_close(mesh->bounds.high.y, 1.6f));
  const mk_vertex_attribute* position = mesh->attributes[0];
  CHECK(position->semantic == MK_POSITION && position->encoding == MK_FLOAT32);
  mk_vec3 last;
  memcpy(&last, (const char*)mesh->vertices + (size_t)(mesh->vertex_count - 1) * mesh->stride,
         sizeof last);
  CHECK(last.y > 0 && last.y <= mesh->bounds.high.y);
  mk_material_asset* shell =
      mk_load_material_asset(catalog, &mesh->submeshes[1]->material->info.guid, &error);
  CHECK(shell && same_text(shell->info.name, "Shell") && is_close(shell->values->roughness, 0.35f));
  CHECK_FAILS(mk_load_texture_asset(catalog, &guid, &error), "wrong-asset-kind");

  mk_scene_asset* robot = load_scene("robot.glb");
  const mk_skin_asset* used = robot->nodes[node_named(robot, "Robot")]->skin;
  mk_skin_asset* skin = mk_load_skin_asset(catalog, &used->info.guid, &error);
  mk_skeleton_asset* skeleton = mk_load_skeleton_asset(catalog, &used->skeleton->info.guid, &error);
  mk_clip_asset* clip = mk_load_clip_asset(catalog, &robot->clips[2]->info.guid, &error);
  CHECK(skin && skeleton && clip && skin->joint_count == 16 && is_close(clip->duration, 2));
  CHECK(same_text(skeleton->names[skin->joints[0]], "Hips") && skeleton->parents[0] == MK_NONE);

  guid.bytes[0] = 0;
  CHECK_FAILS(mk_load_mesh_asset(catalog, &guid, &error), "unknown-guid");
  CHECK_REFUSED(mk_load_mesh_asset(catalog, NULL, &error));
  CHECK_REFUSED(mk_load_mesh_asset(NULL, &guid, &error));
  mk_free(clip);
  mk_free(skeleton);
  mk_free(skin);
  mk_free(robot);
  mk_free(shell);
  mk_free(mesh);
}

static void draws_follow_changes(void) {
  mk_scene_asset* scene = load_scene("kiln.glb");
  mk_instance* kiln = mk_instantiate(scene, &error);
  const uint32_t oven = node_named(scene, "Oven");
  mk_free(scene);
  CHECK(kiln && kiln->draw_count == 14);
  size_t at = 0;
  while (kiln->draws[at]->node != oven) ++at;
  const mk_draw* draw = kiln->draws[at];
  const mk_material_asset* brick = draw->material;
  const mk_texture_asset* bricks = brick->textures[0]->texture;
  CHECK(draw->submesh->index_count == 3 * 640 && draw->submesh->material == brick);
  CHECK(bricks->format == MK_RGBA8 && bricks->srgb && bricks->mips[0]->size == 256 * 256 * 4);

  mk_scene_asset* robot = load_scene("robot.glb");
  const mk_mesh_asset* body = robot->nodes[node_named(robot, "Robot")]->mesh;
  const mk_transform aside = {{5, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
  const float before = draw->world.m[12];
  CHECK(mk_set_material(kiln, oven, 0, body->submeshes[0]->material, &error));
  mk_free(robot);
  CHECK(mk_set_transform(kiln, 0, &aside, &error) && mk_update(kiln, 0, &error));
  CHECK(is_close(draw->world.m[12], before + 5) && kiln->world[0].m[12] == 5);
  CHECK(mk_set_material(kiln, oven, 0, NULL, &error));
  CHECK(same_text(draw->material->info.name, "Trim"));
  CHECK(mk_update(kiln, 0, &error) && draw->material == brick);
  CHECK(mk_set_visible(kiln, oven, false, &error) && mk_set_lod(kiln, 9, &error));
  CHECK(mk_set_variant(kiln, "", &error) && mk_update(kiln, 0, &error) && kiln->draw_count == 13);

  CHECK_REFUSED(mk_set_visible(kiln, 99, true, &error));
  CHECK_REFUSED(mk_set_transform(kiln, 0, NULL, &error));
  CHECK_REFUSED(mk_set_material(kiln, oven, 1, brick, &error));
  CHECK_REFUSED(mk_set_morph_weight(kiln, oven, 0, 1, &error));
  CHECK_REFUSED(mk_update(kiln, NAN, &error));
  CHECK_REFUSED(mk_update(NULL, 0, &error));
  CHECK_REFUSED(mk_instantiate(NULL, &error));
  mk_free(kiln);
}

static void clips_play(void) {
  mk_scene_asset* scene = load_scene("robot.glb");
  mk_scene_asset* other = load_scene("robot.fbx");
  mk_instance* robot = mk_instantiate(scene, &error);
  const uint32_t hand = node_named(scene, "Hand.L");
  const float at_rest = robot->world[hand].m[13];
  CHECK(mk_play(robot, "Wave", NULL, &error) && mk_update(robot, 3, &error));
  const float raised = robot->world[hand].m[13];
  CHECK(is_close(robot->time, 1) && raised > at_rest + 0.2f && robot->draws[0]->joint_count == 16);
  const mk_play_options once = {.loop = MK_LOOP_ONCE};
  CHECK(mk_play(robot, "Wave", &once, &error) && mk_update(robot, 3, &error) && robot->time == 2);
  CHECK(mk_stop(robot, 0, &error) && mk_update(robot, 0, &error));
  CHECK(is_close(robot->world[hand].m[13], at_rest));
  CHECK_REFUSED(mk_play(robot, "Dance", NULL, &error));

  size_t wave = 0;
  while (!strstr(other->clips[wave]->info.name, "Wave")) ++wave;
  mk_bound_clip* bound = mk_bind_clip(other->clips[wave], scene, &error);
  mk_bound_clip* foreign = mk_bind_clip(other->clips[wave], other, &error);
  CHECK(bound && foreign && mk_play_bound(robot, bound, NULL, &error));
  CHECK_REFUSED(mk_play_bound(robot, foreign, NULL, &error));
  mk_free(bound);
  mk_free(foreign);
  mk_free(other);
  mk_free(scene);
  CHECK(mk_update(robot, 1, &error) && fabsf(robot->world[hand].m[13] - raised) < 0.01f);
  mk_free(robot);
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  CHECK_FAILS(mk_open_catalog("absent/catalog.json", NULL, &error), "file-not-found");
  const mk_catalog_options options = {.verify = true};
  catalog = mk_open_catalog(argv[1], &options, &error);
  CHECK(catalog);
  each_kind_loads_by_guid();
  draws_follow_changes();
  clips_play();
  mk_free(catalog);
  return 0;
}
