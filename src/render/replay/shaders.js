// The twin of bodies/painter.cpp: the same light and the same numbers, for WebGL. A test compares
// the pixels of the two. Each shader is compiled with one pass defined, and BALL for a ball.
/* global painting */
/* exported BODY_SHADERS, LINE_SHADERS, MOST_DECALS, FLASH_COLOR */
"use strict";

const MOST_DECALS = 6;
const FLASH_COLOR = [255, 214, 64, 1];

const glslFloat = (value) => `float(${value})`;
const glslColor = ([red, green, blue, opacity]) =>
  `vec4(vec3(${red}, ${green}, ${blue}) / 255.0, ${opacity})`;

const SHARED_GLSL = `
precision highp float;
uniform vec3 room; // the width, the height and the depth of what shows, in pixels

vec4 toClip(vec3 spot) {
  return vec4(2.0 * spot.x / room.x - 1.0, 1.0 - 2.0 * spot.y / room.y, -spot.z / room.z, 1);
}
`;

const BODY_VERTEX_GLSL = `
layout(location = 0) in vec3 corner;
layout(location = 1) in vec4 facing; // the normal, and 1 on a pip
layout(location = 2) in vec4 spot;   // x, y, depth and radius, in pixels
layout(location = 3) in vec4 orientation;
layout(location = 4) in vec4 color;
layout(location = 5) in vec4 marks;  // its glow, 1 if it has dropped, its number, 1 if it is light
layout(location = 6) in vec3 imageU;
layout(location = 7) in vec3 imageV;
uniform mat3 view;
uniform mat2 toPage; // from the view's x and y; it is sheared for shadows

out vec3 seen; // the offset from the body's origin, in the view's axes and in radii
out vec3 normal;
flat out vec4 bodySpot;
flat out vec4 bodyColor;
flat out vec4 bodyMarks; // the last is 1 on a pip
flat out vec3 bodyU;
flat out vec3 bodyV;
flat out mat3 turn;

vec3 rotate(vec3 v) {
  vec3 axis = orientation.yzw;
  return v + 2.0 * cross(axis, cross(axis, v) + orientation.x * v);
}

void main() {
  turn = view * mat3(rotate(vec3(1, 0, 0)), rotate(vec3(0, 1, 0)), rotate(vec3(0, 0, 1)));
#ifdef BALL
  seen = corner * (1.0 + 1.0 / spot.w);
#else
  seen = turn * corner;
#endif
  normal = turn * facing.xyz;
  vec4 pip = marks.w > 0.0 ? ${glslColor(painting.numberInk)} : vec4(1);
  bodyColor = facing.w > 0.0 ? pip : color;
  bodySpot = spot;
  bodyMarks = vec4(marks.xyz, facing.w);
  bodyU = imageU;
  bodyV = imageV;
  gl_Position = toClip(spot.xyz + spot.w * vec3(toPage * seen.xy, seen.z));
}
`;

const GLOSS_GLSL = painting.gloss.slice(1).map(([offset, color], i) => {
  const from = glslFloat(painting.gloss[i][0]);
  const share = `clamp((t - ${from}) / (${glslFloat(offset)} - ${from}), 0.0, 1.0)`;
  return `shine = mix(shine, ${glslColor(color)}, ${share});`;
}).join("\n");

const BODY_FRAGMENT_GLSL = `
in vec3 seen;
in vec3 normal;
flat in vec4 bodySpot;
flat in vec4 bodyColor;
flat in vec4 bodyMarks;
flat in vec3 bodyU;
flat in vec3 bodyV;
flat in mat3 turn;
uniform vec4 ink;
uniform bool isLit;
uniform bool hasNumber;
uniform int decalCount;
uniform vec4 decals[${MOST_DECALS}]; // the axis, and the cosine at the rim
uniform vec3 decalColors[${MOST_DECALS}];
uniform sampler2D picture;
out vec4 pixel;

const vec3 light = vec3(${painting.light});

vec3 lit(vec3 color, float cosine) {
  float neutral = ${glslFloat(painting.neutral)};
  float excess = max(cosine, 0.0) - neutral;
  return excess < 0.0
    ? mix(color, vec3(0), -excess / neutral * ${glslFloat(painting.darkest)})
    : mix(color, vec3(1), excess / (1.0 - neutral) * ${glslFloat(painting.brightest)});
}

vec3 under(vec3 color, vec4 layer) { return mix(color, layer.rgb, layer.a); }

vec3 underPicture(vec3 color, vec2 place, float share) {
  vec4 texel = share * texture(picture, 0.5 + 0.5 * place);
  return color * (1.0 - texel.a) + texel.rgb;
}

// The gradient's circle at t has the centre (1 - t) focus and the radius t.
vec4 gloss(vec2 point) {
  vec2 focus = vec2(${painting.glossFocus});
  vec2 offset = point - focus;
  float a = 1.0 - dot(focus, focus);
  float b = dot(offset, focus);
  float t = (b + sqrt(b * b + a * dot(offset, offset))) / a;
  vec4 shine = ${glslColor(painting.gloss[0][1])};
  ${GLOSS_GLSL}
  return shine;
}

vec3 ballColor(vec3 n, float grain) {
  vec3 own = n * turn;
  vec3 color = bodyColor.rgb;
  for (int i = 0; i < decalCount; ++i) {
    float inside = (dot(own, decals[i].xyz) - decals[i].w) / sqrt(1.0 - decals[i].w * decals[i].w);
    color = mix(color, decalColors[i], clamp(0.5 + inside / grain, 0.0, 1.0));
  }
  if (hasNumber) color = underPicture(color, vec2(own.x, own.z > 0.0 ? -own.y : own.y), 1.0);
  return bodyU == vec3(0) ? under(color, gloss(vec2(seen.x, -seen.y))) : color;
}

void main() {
#ifdef BALL
  float grain = length(vec2(dFdx(seen.x), dFdy(seen.x))); // a pixel of the screen, in radii
  float cover = clamp(0.5 + (1.0 - length(seen.xy)) / grain, 0.0, 1.0);
  vec3 n = vec3(seen.xy, sqrt(max(1.0 - dot(seen.xy, seen.xy), 0.0)));
  gl_FragDepth = 0.5 - 0.5 * (bodySpot.z + bodySpot.w * n.z) / room.z;
  bool isCut = cover == 0.0;
#else
  float cover = 1.0;
  vec3 n = normalize(normal);
  bool isCut = false;
#endif
  float edgeWidth = min(bodySpot.w / 14.0, 1.0);
  vec3 edgeColor = mix(bodyColor.rgb, vec3(0), ${glslFloat(painting.edgeDarkness)});

#if defined(SHADOW)
  pixel = cover * vec4(ink.rgb * ink.a, ink.a);
#elif defined(NUMBERS)
  int number = int(bodyMarks.z);
  pixel = vec4(number & 255, number >> 8 & 255, number >> 16, 255) / 255.0;
#elif defined(EDGES)
  pixel = vec4(edgeColor, 1) * edgeWidth * bodyColor.a;
#elif defined(GLASS)
  vec2 opacities = vec2(${painting.glassOpacity});
  pixel = vec4(bodyColor.rgb, 1) * mix(opacities.x, opacities.y, abs(dot(n, light)));
#else
#ifdef BALL
  vec3 color = ballColor(n, grain);
#else
  vec3 color = isLit && bodyMarks.w == 0.0 ? lit(bodyColor.rgb, dot(n, light)) : bodyColor.rgb;
  isCut = isLit && bodyColor.a < 1.0 && n.z < 0.0;
#endif
  vec3 place = vec3(seen.xy, 1);
  color = underPicture(color, vec2(dot(bodyU, place), dot(bodyV, place)), float(bodyU != vec3(0)));

  // A curved surface is outlined where its normal is within a pixel of lying across the view.
  float lean = length(n.xy);
  float toEdge = (1.0 - lean) / max(length(vec2(dFdx(lean), dFdy(lean))), 1e-6);
  color = mix(color, edgeColor, edgeWidth * clamp(1.3 - toEdge, 0.0, 1.0));
  color = under(color, ${glslColor(painting.droppedShade)} * vec4(1, 1, 1, bodyMarks.y));
  color = under(color, ${glslColor(FLASH_COLOR)} * vec4(1, 1, 1, 0.7 * bodyMarks.x));
  pixel = vec4(color, 1) * bodyColor.a * cover;
#endif
  if (isCut) discard;
}
`;

const LINE_VERTEX_GLSL = `
layout(location = 2) in vec4 from; // x, y, depth and the width, in pixels
layout(location = 3) in vec3 to;
layout(location = 4) in vec4 color;
flat out vec4 lineColor;

void main() {
  vec2 across = normalize(vec2(from.y - to.y, to.x - from.x + 1e-6));
  vec3 spot = gl_VertexID < 2 ? from.xyz : to;
  spot.xy += (float(gl_VertexID & 1) - 0.5) * from.w * across;
  spot.z = clamp(spot.z, -0.999 * room.z, 0.999 * room.z);
  lineColor = color;
  gl_Position = toClip(spot);
}
`;

const LINE_FRAGMENT_GLSL = `
flat in vec4 lineColor;
out vec4 pixel;

void main() { pixel = vec4(lineColor.rgb, 1) * lineColor.a; }
`;

const BODY_SHADERS = [BODY_VERTEX_GLSL, BODY_FRAGMENT_GLSL].map((text) => SHARED_GLSL + text);
const LINE_SHADERS = [LINE_VERTEX_GLSL, LINE_FRAGMENT_GLSL].map((text) => SHARED_GLSL + text);
