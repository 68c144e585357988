#pragma once

#include <cstddef>
#include <cstdint>

/// Every constant that the step solver is tuned by, with its unit and the failure that it prevents.
///
/// A *size* is the bounding radius of the smaller body of a pair, and a *fall time* is
/// sqrt(size / g), so that no constant depends on the units of a scene.
namespace carom::step::tuning {

// Broad phase

/// Steps of motion that a shell's skin holds, within the next two limits in sizes. A thin skin is
/// renewed often, and a thick one makes many pairs.
inline constexpr double skin_steps = 3;
inline constexpr double thinnest_skin = 0.15;
inline constexpr double thickest_skin = 1.5;

/// A body with no more pairs is in the open, where its skin may double. Else a bullet would renew
/// its shell every few sizes.
inline constexpr std::size_t few_pairs = 4;

/// Skins: how far a new shell is set ahead of its body, so that it lasts longer.
inline constexpr double shell_lead = 0.6;

/// Roundings of a position: the least skin, or a body far from the origin could not stay inside.
inline constexpr double skin_over_rounding = 1e3;

// Narrow phase

/// Sizes. Shapes that touch have no nearest points to give a normal, so they are measured this far
/// apart along their last one.
inline constexpr double standoff = 2e-3;

/// Sizes of overlap along an old normal, at which it would mislead the search for a new one.
inline constexpr double stale_overlap = 0.1;

/// Radians: a normal that changes less has converged. The measurements are bounded all the same.
inline constexpr double settled_normal = 1e-9;
inline constexpr int most_remeasurements = 8;

/// Sizes of gap that an old normal between polytopes may give away and still be kept. Else corners
/// that slide past each other would seem to close.
inline constexpr double kept_normal = 1e-8;

/// Sizes: the error of a gap between curved shapes that touch. That of their normal is its square
/// root, and would set contacts closing that should not be.
inline constexpr double touching_gap_error = 1e-14;

/// Sizes: the error of a gap in a heap, where more care would be lost in the contacts' sinking.
inline constexpr double quick_gap_error = 1e-5;

/// Sizes. Gaps that differ less are equal, or the error of a query would add a point to a face.
inline constexpr double level_gaps = 1e-7;

/// Sizes. Nearer points are one, or they would take the places of those that spread a contact.
inline constexpr double same_point = 1e-4;

/// Cosine with the contact's normal, below which a face is edge on and clipping to it is unsound.
inline constexpr double least_alignment = 0.1;

/// Sine. Edges at a wider angle cross at one point; at a narrower one they need two, or they rock.
inline constexpr double parallel_edges = 0.05;

/// Sizes, and a cosine. A contact point or normal that has moved farther belongs to another part of
/// the shape, and following it would invent a force.
inline constexpr double farthest_following = 0.25;
inline constexpr double same_face = 0.9;

/// Sizes above the deepest, up to which a shape's corners are watched on a hollow wall.
inline constexpr double hollow_reach = 0.25;

/// Radians and sizes. Over a smaller move a contact is not measured again: the error is its square.
inline constexpr double negligible_move = 1e-7;

// Concave shapes

/// Sizes within which pieces add their corners to a contact of the direct solver. With less, a face
/// that is nearly level would seem to end at the joints of the surface under it.
inline constexpr double face_reach = 0.02;

/// Slops within which pieces touch for the direct solver, with room for a point that is just out.
inline constexpr double touching_slops = 2;

/// Cosine with the contact's normal, below which a triangle touches with an edge only, and an edge
/// with a corner. What lies behind cannot land first, but would take the place of a point that can.
inline constexpr double steep_side = 0.7;

/// Radians between the normals of the points of one patch: for the direct solver, and for a heap,
/// where a finely curved mesh would otherwise give a contact for each triangle.
inline constexpr double same_patch = 2e-3;
inline constexpr double same_patch_in_heap = 0.15;

/// Radians within which a body in a heap turns the same side to two triangles. A round one is then
/// measured wrongly by half the square of this.
inline constexpr double same_side = 0.05;

/// Margins within which a heap has pieces looked for, so that its points serve a body that gains a
/// little speed.
inline constexpr double spare_reach = 1.1;

/// Sizes that surfaces may move between two searches for near pieces: with one tree, and with two,
/// where the couples grow as the fourth power of this.
inline constexpr double sweep_window = 0.25;
inline constexpr double sweep_window_of_trees = 0.06;

/// With no more couples than this near, the next search looks twice as far. Else a small body would
/// creep past large triangles.
inline constexpr std::size_t few_couples = 16;

/// Sizes that a couple is let move unwatched after its touch has proved a ghost, and so many more
/// after each further one. It is past a flush step by then.
inline constexpr double ghost_skip = 1e-3;

/// Times that a sunken spot is traced back to its landing, each of which may show an earlier one.
inline constexpr int most_tracings = 4;

/// Radians from the end of an arc, within which a contact has run off it.
inline constexpr double end_of_arc = 1e-9;

/// Radians by which an arc is taken to go on in a forecast, since the interval ends with it anyway.
inline constexpr double arc_overrun = 0.5;

/// Normals that are tried for one contact, besides its own. It bounds the work at a crowded vertex.
inline constexpr std::size_t most_rivals = 16;

// Time of impact

/// Sizes. Conservative advancement never arrives, so it stops here and Newton's rule ends the way.
inline constexpr double arrival_gap = 5e-10;

/// Sizes that a surface may move between two probes. Near a turning shape the steps that are proved
/// safe become tiny. Only a graze can slip between two probes, at most 0.1% of the size deep.
inline constexpr double boldest_step = 0.1;

/// Radians that a driven thing may turn, or its phase run, between two probes and in one interval.
/// A swing that passes between two is then at most 0.1% of the amplitude deep.
inline constexpr double longest_phase = 0.1;

/// Sizes that a corner outside a lasting contact's points may sink before it is looked for.
inline constexpr double unseen_sinking = 2e-3;

/// A search that is not done by then gives the time that it has reached, and goes on from there.
inline constexpr int most_probes = 256;
inline constexpr int most_refinements = 64;

// Corners

/// Slops by which a shape may rise above its neighbour and be flush, or a slider would trip on it.
inline constexpr double flush_slops = 4;

/// Sizes by which corners are tried farther on: far more than a flush step, far less than a face.
inline constexpr double trial_move = 4e-3;

/// Trial moves. A face sinks by a whole one; a right-angled corner finds a way out of 0.71.
inline constexpr double shorter_way = 0.9;

/// Trial moves: a lean that breaks the tie between two faces, well above the noise of a gap.
inline constexpr double slight_lean = 1e-3;

/// Impacts in a step, after which jammed corners keep their normal rather than swap it for ever.
inline constexpr std::uint32_t most_passing_hits = 8;

// Impact or lasting contact

/// Sizes. A narrower gap is a contact, so that the contact solver's own errors do not break one.
inline constexpr double contact_slop = 1e-4;

/// Sizes within which solids touch, and balls under gravity. Their places carry the errors of
/// iterative solves, which would split one impact into several, in an order of their choosing.
inline constexpr double noisy_gap = 1e-5;

/// Sizes. Shapes must part this far to begin a new contact, or a rattle would fill the log.
inline constexpr double parting_gap = 0.01;

/// Sizes. A higher bounce is an impact however long the timestep, so that none that shows is lost.
inline constexpr double lowest_bounce = 2e-3;

/// Speeds of lasting contact. Elastic impacts are followed this much lower, or a gas would drain.
inline constexpr double elastic_patience = 1.0 / 32;

/// The same through the lasting contacts of a heap, whose springs tremble faster than that.
inline constexpr double heap_patience = 1.0 / 4;

/// Speeds of lasting contact. A pulse crosses even a dead contact above this, so that the impact
/// law holds for every restitution as the timestep shrinks.
inline constexpr double plastic_patience = 64;

/// The share of a spinning shape's centripetal acceleration that counts as pressing a contact. It
/// presses only for a moment, and in full it would turn a tumbling gas's impacts into contacts.
inline constexpr double spin_pressing = 1.0 / 8;

/// Impacts of one pair in a step. Lossy bodies can collide without end in a finite time: after the
/// first count slow impacts become contacts, and after the second all do. Elastic bodies always
/// end, but the third bounds a row with next to no slack.
inline constexpr std::uint32_t few_hits = 8;
inline constexpr std::uint32_t most_lossy_hits = 64;
inline constexpr std::uint32_t most_elastic_hits = 1'000'000;

/// Every so many impacts of one pair in a step, a driven thing is watched for crushing what rattles
/// against it. It is found out with no more room left than the second, in sizes: the impacts still
/// to come grow as the inverse of that.
inline constexpr std::uint32_t watched_hits = 64;
inline constexpr double last_room = 0.01;

/// Shares of the bodies' speeds that are no closing at all: what rounding leaves among balls in
/// flight, what convex queries and direct solves leave, and what a curved path or a heap leaves.
/// Counting them would let noise, and with it the order of the bodies, decide what joins an impact.
inline constexpr double flight_noise = 1e-10;
inline constexpr double solver_noise = 3e-7;
inline constexpr double path_noise = 1e-3;

/// Rounds of an impact among solids with no restitution, in a cluster of more than the second count
/// of contacts. Such a pulse only diffuses, in rounds that grow as the square of the cluster.
inline constexpr std::uint32_t most_plastic_rounds = 200;
inline constexpr std::size_t large_cluster = 512;

/// Solver steps for each contact of such an impact, since each of its rounds costs more the wider
/// the cluster is.
inline constexpr std::uint32_t most_plastic_steps = 1000;

/// Sizes. Where two walls join, contacts that agree so closely are one, or it would push twice.
inline constexpr double same_contact = 1e-7;

// The direct solver

/// Radians that a body may turn, and sizes that a contact may travel, in one interval. The method
/// is of second order, so its errors are about the square of this.
inline constexpr double longest_move = 0.05;

/// Intervals in a step, which bounds the work where the timestep is far too long for the scene.
inline constexpr double most_intervals = 4096;

/// The same where only the travel of a contact point asks for them: that of a settling coin has no
/// bound.
inline constexpr double most_travel_intervals = 64;

/// The share of an island's kinetic energy that its forces may add in an interval before that is
/// shortened. They add the square of `longest_move` in smooth motion, but far more in a wedge.
inline constexpr double largest_gain = 0.01;

/// Steps over which a contact forgets how fast it has moved. Intervals that lengthened and
/// shortened with each swing would break the method's symmetry in time, and its energy would drift.
inline constexpr double pace_memory = 256;

/// Sizes by which a predicted interval may miss the gaps before it is predicted again, and how
/// often. A forecast from stale forces would open or sink a rolling contact.
inline constexpr double forecast_error = 1e-6;
inline constexpr int most_forecasts = 3;

/// Sizes. A deeper overlap is pushed out, by at most the second at a time, since contact points
/// hold only for small moves. Pushing out shallower ones would feed one solve's error to the next.
inline constexpr double ignored_overlap = 1e-5;
inline constexpr double longest_push = 0.02;

/// Shares of an island's speed: the error at which a solve ends, and that above which one that ran
/// out of iterations counts as cut short.
inline constexpr double solve_tolerance = 1e-8;
inline constexpr double failed_solve = 1e-4;

/// Newton iterations in a solve, for each of the scene's `contact_iterations`.
inline constexpr int newton_iterations = 32;

/// Penalties of the augmented Lagrangian, in effective masses. A soft one needs many updates of the
/// multipliers, and a stiff one many line searches and loses digits; the solver moves between them
/// by the last factor.
inline constexpr double first_penalty = 1e4;
inline constexpr double softest_penalty = 10;
inline constexpr double stiffest_penalty = 1e10;
inline constexpr double penalty_factor = 30;

/// Line searches for one update of the multipliers, after which the penalty is too stiff.
inline constexpr int most_line_searches = 12;

/// Shares of the present error, and of the first slope, to which an update and a line search are
/// solved. A rough update would mislead the next; more care would be wasted.
inline constexpr double update_accuracy = 0.01;
inline constexpr double line_accuracy = 1e-3;

/// A solve that is already fair ends after so many updates in a row that leave more than the second
/// share of its error, which is then rounding.
inline constexpr int most_stalls = 3;
inline constexpr double stalled_error = 0.9;

/// Updates after which the limits of friction are extrapolated, by at most the second factor either
/// way. Before that, contacts are still changing between stick and slip.
inline constexpr int plain_updates = 2;
inline constexpr double widest_relaxation = 4;

// Which algorithm

/// Work that an island may cost the direct solver in a step: so much for the island, so much for
/// each of its first bodies, and a little for every body. A unit is one constraint in one Newton
/// iteration. With no limit, work would grow as the square of a busy heap's size.
inline constexpr double work_per_island = 4000;
inline constexpr double work_per_body = 300;
inline constexpr double favoured_bodies = 256;
inline constexpr double work_per_further_body = 30;

/// What a moving island needs. One that cannot afford so many is too wide, and is not even tried.
inline constexpr double factorizations_per_step = 4;

/// Steps' worth of that work that may be spent at once, so that one hard landing makes no heap.
inline constexpr double work_burst = 8;

/// Units of work in measuring a pair and predicting its next impact.
inline constexpr double work_per_pair = 20;

/// The least share of its work that a short interval is charged, or a heap of tumbling bodies would
/// stay with the direct solver at any cost.
inline constexpr double least_charge = 1.0 / 4;

/// Steps before an island that was too wide, or too hard, for the direct solver is tried again, and
/// more for each of its bodies: a large one seldom gets easier, and each try is dear.
inline constexpr double failure_wait = 128;
inline constexpr double failure_wait_per_body = 0.25;

/// Weights of an island: the strongest force that it may take with it into a heap.
inline constexpr double trusted_force = 4;

// Heaps

/// Substeps in a step and sizes of overlap, unless the scene gives `contact_iterations` and
/// `overlap_tolerance`.
inline constexpr std::uint32_t default_iterations = 6;
inline constexpr double default_overlap = 0.008;

/// A contact's spring: its natural frequency in radians per substep, and its damping ratio. Rigid
/// contacts that get one pass each would set a deep heap fluttering.
inline constexpr double spring_frequency = 0.866;
inline constexpr double spring_damping = 9.6;

/// sqrt(g size): the speed at which a spring may undo an overlap, or it would throw bodies up.
inline constexpr double fastest_push = 0.02;

/// Sizes within which shapes are near, besides what they may move; and the share of its move by
/// which a contact may turn a body aside. A contact that is not foreseen cuts the interval short.
inline constexpr double near_gap = 0.03;
inline constexpr double deflection = 0.25;

/// Sizes of unforeseen overlap that are left to the next interval rather than cut this one short.
inline constexpr double mendable_overlap = 0.05;

/// Cosine of a contact's normal with the motion, and with the normal of a support, at which a body
/// in a heap is about to trip on a joint that is flush but for the heap's sinking.
inline constexpr double head_on = 0.7;
inline constexpr double square_on = 0.02;

/// Sizes of motion for which contact points are kept, since finding them is the largest cost.
inline constexpr double reused_move = 0.012;

/// In one interval no body turns more radians than the first, or could fall from rest more sizes
/// than the second: the contact points would no longer hold. The third bounds the intervals in a
/// step, and the fourth the substeps in an interval, whose velocities are all kept.
inline constexpr double longest_turn = 0.5;
inline constexpr double longest_fall = 0.02;
inline constexpr double most_heap_intervals = 64;
inline constexpr double most_kept_substeps = 128;

/// A small heap can afford to be stiffer: it gets as many substeps as make the first count of
/// contact solves in a step, up to the second. No heap gets more than the third unasked.
inline constexpr double cheap_solves = 8000;
inline constexpr double most_cheap_substeps = 64;
inline constexpr double most_substeps = 4096;

/// A contact sinks as the mass on it times the square of the substep. Past this ratio of masses the
/// substeps are shortened to make up for it.
inline constexpr double bearable_mass_ratio = 10;

/// Overlap tolerances that a heavier body would sink in a step into one that does not carry it,
/// below which that ratio does not count. Else a speck would stiffen a heap, and so shake it.
inline constexpr double pressed_strain = 0.1;

/// Substeps are multiplied by an effort. It rises while more than `few_contacts` of the steady
/// contacts have sunk by `sunk_strain` overlap tolerances, and eases while no more have sunk by
/// `sound_strain`. Each change shakes the heap, so the two are far apart.
inline constexpr double few_contacts = 0.002;
inline constexpr double sunk_strain = 0.9;
inline constexpr double sound_strain = 0.3;
inline constexpr double effort_rise = 1.1;
inline constexpr double effort_ease = 1.03;
inline constexpr double most_effort = 64;

/// How many times as easily a body gives way at a corner as at its centre. An overlap that is
/// deeper than its load explains even so is left from an impact, and more effort would not undo it
/// sooner.
inline constexpr double corner_mobility = 4;

/// How much deeper the worst contact of a heap that is set down sinks than one that bears the mean
/// load on a support: the load overshoots, is uneven, and meets less than a body's mass at a
/// corner.
inline constexpr double sudden_load = 3;

/// Sizes that a contact may move before it is found anew, and steps that may pass before a heap is
/// packed again. Only then can it sleep, or shed the bodies that have left it.
inline constexpr double quiet_move = 0.01;
inline constexpr int most_quiet_steps = 32;

/// The same for a concave contact. Its few points stand for many, and one that was left out would
/// sink unseen and then throw the body back, so that it rocked for ever.
inline constexpr double quiet_concave_move = 0.001;

/// Mending a heap beats packing it while it has renewed at most this share of its contacts, less
/// the second number. So a small one is packed, and may go back to the direct solver, if anything
/// stirs in it.
inline constexpr double mended_share = 0.3;
inline constexpr double mending_cost = 64;

/// The share of gravity by which a body's acceleration may differ from it in free fall. Such a body
/// moves by its mean velocity, or each bounce would gain what its fall had lost.
inline constexpr double free_fall_error = 0.05;

/// The share of a heap's kinetic energy that its contacts may give out in a substep, besides what
/// its sinking has put in. More is an overshoot of the warm start, and would throw the heap apart.
inline constexpr double overshoot = 1e-3;

/// Substeps ahead for which a pass looks for impacts: its own, the next, and a margin for what the
/// rest of the pass changes. An impact that it misses has no rebound.
inline constexpr double arrival_lookahead = 2.5;

/// Contacts that the pulses in a heap may cross in a step: the first, and the second for each
/// contact that it has. A lossy pulse in a jam would go on for ever.
inline constexpr double pulse_work = 1024;
inline constexpr double pulse_work_per_contact = 2;

/// Speeds of lasting contact to which a round of such a pulse is solved. Solving it to rounding
/// would cost more than all the rest of the step.
inline constexpr double pulse_accuracy = 0.05;

/// Overlap tolerances to which an overlap is repaired, so that it is not back at once; sizes of the
/// longest push; and rounds of pushes for each of `contact_iterations`.
inline constexpr double repaired_share = 0.5;
inline constexpr double longest_repair = 0.1;
inline constexpr int repair_rounds = 8;

/// Overlap tolerances that repair cannot mend, at which bodies between walls that close are being
/// crushed. The classic mode overlaps by a step's motion in any case, and waits for the second, in
/// sizes.
inline constexpr double crushed_strain = 4;
inline constexpr double crushed_classic_overlap = 0.5;

/// Repair moves a body as if it were at most this many times as heavy as the other. Otherwise a
/// light one, caught under it, would only be pushed to and fro.
inline constexpr double repair_mass_ratio = 2;

/// A slab has at least the first count of bodies, to be worth a task, and is so many sizes thick
/// that few contacts reach past the next. With fewer than the last count in each, more slabs would
/// only add contacts between them.
inline constexpr double least_slab_bodies = 100;
inline constexpr double least_slab_sizes = 4;
inline constexpr double ample_slab_bodies = 600;

// Sleep and the brake

/// What counts as still, over two fall times in a row.
struct Stillness {
    double speed;         ///< sqrt(g size); else a slow roll would be frozen
    double acceleration;  ///< g; else a slide that is just beginning would be
};

inline constexpr Stillness direct_stillness{1e-5, 1e-7};
inline constexpr Stillness heap_stillness{5e-4, 1e-4};  ///< above the trembling of its springs
inline constexpr Stillness classic_stillness{2e-3, 2e-3};

/// Fall times over which a run that waits for rest is watched. If it loses less than the second
/// share of its kinetic energy, and no body spends more than the third share of its way on new
/// ground, it would go on for ever.
inline constexpr double watched_time = 16;
inline constexpr double stalled_loss = 1e-3;
inline constexpr double new_ground = 0.1;

/// Sizes of new ground that count as none: for a body that spins in place, and for one that rolls
/// in a hollow of a heap.
inline constexpr double settling_room = 1e-3;
inline constexpr double heap_room = 1;

/// The springs of a heap always lose a little. It has stalled if its kinetic energy is still this
/// share of what it was in the watch before.
inline constexpr double stalled_heap = 0.25;

/// Fall times in which the brake takes away all but 1/e of a velocity. A harder one would make
/// bodies creep to rest.
inline constexpr double brake_time = 4;

/// From the first count of steps on, a run must lose this share of its kinetic energy each time
/// that its length doubles, wherever its bodies go. At the last count it is given up.
inline constexpr std::uint64_t first_watched_step = 1 << 17;
inline constexpr double least_loss = 1e-6;
inline constexpr std::uint64_t last_watched_step = 1 << 24;

/// With no more of the world's pairs than this for each body in hand, it is quicker to go through
/// them all than to follow the bodies' own. It does not change the motion.
inline constexpr std::size_t pairs_per_body = 16;

// Threads. Less to a task would cost more to share than it saves. None of these changes the motion.

inline constexpr std::size_t bodies_per_task = 128;
inline constexpr std::size_t pairs_per_task = 256;
inline constexpr std::size_t islands_per_task = 8;
inline constexpr std::size_t slots_per_task = 1024;
inline constexpr std::size_t moved_per_task = 16;

}  // namespace carom::step::tuning
