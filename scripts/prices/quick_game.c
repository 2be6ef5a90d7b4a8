/* A game of Indignity between two fair computers, some hundreds of times quicker than the real one.
 *
 * It follows companion/computer/games/indignity.py and battle.py, whose names it keeps, for the one set-up of
 * benchmarks/prices.py: round figures, 80 mm fingers, no dice, throws or mission. It leaves out the search for a
 * winning line, and only estimates the way round a zone. `fit.py check` compares it with real games.
 */
#include <complex.h>
#include <math.h>
#include <stdlib.h>

typedef double complex Place;

enum { MOST_FIGURES = 64, MOST_SPOTS = 96, MOST_ROUNDS = 200, HEADINGS = 12, NEAREST_FOES = 3 };
static const double FINGER = 80, HALF = 40, SLACK = 3, TOUCH = 5, MARGIN = 15, SPARE = 2, NEARLY = 80, BOUNDS = 1829;
static const double CAUTION = 0.4, NOISE = 0.2, PULL = 0.1, PROSPECT = 0.1, EAGERNESS = 0.4, FUSS = 0.03;
static const double CROWDING = 0.5, RETALIATION = 0.8, WOUND_SHARE = 0.6, RECKLESS_BONUS = 100;

typedef struct {
    double side, cost, move, toughness, bite, radius, flies, retaliates; /* As quick_game.py gives them. */
} Kind;

typedef struct {
    Kind kind;
    Place at;
    double life, worth, elsewhere[MOST_FIGURES]; /* What it could gain by hitting each other figure. */
    int done;
} Figure;

static Figure figures[MOST_FIGURES], *friends[MOST_FIGURES], *foes[MOST_FIGURES];
static int count, friend_count, foe_count, quiet;
static double caution;

static double size(Place p) { return sqrt(creal(p) * creal(p) + cimag(p) * cimag(p)); }
static Place unit(Place p) { return p == 0 ? 1 : p / size(p); }
static double clip(double x, double low, double high) { return x < low ? low : x > high ? high : x; }
static double gap_at(Place at, Figure *me, Figure *it) { return size(at - it->at) - me->kind.radius - it->kind.radius; }
static double gap(Figure *me, Figure *it) { return gap_at(me->at, me, it); }
static int reaches(Figure *me, double gap_mm) { return gap_mm - SLACK <= me->kind.move; }
static int survives(Figure *me, Figure *it) { return !it->kind.retaliates || me->life > 1; }
static double harm(Figure *me, Figure *it) { return survives(me, it) * fmin(1, me->kind.bite / it->life); }
static double loss(Figure *it, double share) { return share >= 1 - 1e-9 ? it->worth : it->worth * WOUND_SHARE * share; }

static double detour(Place start, Place end, Place centre, double radius) {
    double length = size(end - start);
    Place local = (centre - start) * conj(end - start) / (length + 1e-9);
    double depth = radius - fabs(cimag(local)), before = creal(local), beyond = length - before;
    return depth > 0 && before > 0 && beyond > 0 ? size(before + I * depth) + size(beyond + I * depth) - length : 0;
}

static double closest(Figure *me, Figure **army, int n) {
    double least = INFINITY;
    for (int i = 0; i < n; i++) least = fmin(least, gap(me, army[i]));
    return least;
}

static double walking_gap(Figure *me, Figure *it, Figure **army, int n) {
    double straight = gap(me, it), extra = 0;
    if (me->kind.flies || straight > me->kind.move + NEARLY) return straight;
    double least = closest(me, army, n);
    if (least < HALF - SLACK) return straight > least + SLACK ? INFINITY : straight;
    for (int i = 0; i < n; i++)
        if (army[i] != it) extra = fmax(extra, detour(me->at, it->at, army[i]->at, army[i]->kind.radius + HALF));
    return straight + extra;
}

/* Sort the standing figures into sides, and weigh them. */
static void survey(int side) {
    double strength[2] = {0, 0};
    friend_count = foe_count = 0;
    for (Figure *f = figures; f < figures + count; f++) {
        if (f->life <= 0) continue;
        f->worth = f->kind.cost * (0.5 + 0.5 * f->life / f->kind.toughness);
        strength[f->kind.side != side] += f->worth;
        if (f->kind.side == side) friends[friend_count++] = f; else foes[foe_count++] = f;
    }
    caution = CAUTION * clip((5 - quiet) / 3.0, 0, 1) / pow(fmax(1, strength[0] / strength[1] / 1.25), 2);
    for (int i = 0; i < foe_count; i++)
        for (int j = 0; j < friend_count; j++) {
            Figure *foe = foes[i], *it = friends[j];
            foe->elsewhere[j] = reaches(foe, walking_gap(foe, it, friends, friend_count)) * harm(foe, it) * it->worth;
        }
}

static double gain(Figure *me, Figure *it) {
    if (!reaches(me, gap(me, it))) return -INFINITY;
    if (!reaches(me, fmin(walking_gap(me, it, foes, foe_count), gap(me, it) + me->kind.move / 2))) return -INFINITY;
    double sting = loss(me, it->kind.retaliates / me->life) * RETALIATION;
    return loss(it, harm(me, it)) - sting + RECKLESS_BONUS * (quiet >= 8);
}

static double exposure(Figure *me, Place spot, double margin, Figure *felled) {
    double total = 0, stung = 0;
    for (int i = 0; i < foe_count; i++) {
        Figure *foe = foes[i];
        if (foe == felled || !survives(foe, me) || !reaches(foe, gap_at(spot, me, foe) - margin)) continue;
        double elsewhere = 0, stake = harm(foe, me) * me->worth;
        for (int j = 0; j < friend_count; j++)
            if (friends[j] != me && foe->elsewhere[j] > elsewhere) elsewhere = foe->elsewhere[j];
        double share = stake / (stake + elsewhere + 1e-9);
        total += harm(foe, me) * share;
        stung += me->kind.retaliates * WOUND_SHARE * foe->worth / foe->life * share;
    }
    return caution * fmax(0, loss(me, total) - stung / foe_count);
}

static double promise(Figure *me, Place spot) {
    double prospect = 0, prey = INFINITY, any = INFINITY;
    for (int i = 0; i < foe_count; i++) {
        double far = gap_at(spot, me, foes[i]);
        if (reaches(me, far + MARGIN)) prospect = fmax(prospect, loss(foes[i], harm(me, foes[i])));
        if (far < any) any = far;
        if (far < prey && survives(me, foes[i])) prey = far;
    }
    if (prey < INFINITY) return PROSPECT * prospect - PULL * prey / FINGER;
    for (int j = 0; j < friend_count; j++)
        if (caution && friends[j]->life > 1) return 0;
    return -PULL * any / FINGER;
}

static double crowded(Figure *me, Place spot) {
    double least = INFINITY;
    for (Figure *f = figures; f < figures + count; f++)
        if (f != me && f->life > 0) least = fmin(least, gap_at(spot, me, f));
    return clip(1 - least / MARGIN, 0, 2);
}

static int walks(Figure *me, Place *spots) {
    double limit = me->kind.move - MARGIN, zone = HALF + MARGIN, last = -INFINITY;
    Place steps[MOST_SPOTS];
    int tried = 0, kept = 0;
    for (int rank = 0; rank < NEAREST_FOES && rank < foe_count; rank++) {
        Figure *next = NULL;
        for (int i = 0; i < foe_count; i++)
            if (gap(me, foes[i]) > last && (!next || gap(me, foes[i]) < gap(me, next))) next = foes[i];
        if (!next) break;
        last = gap(me, next);
        Place ahead = unit(next->at - me->at);
        for (int n = 0; n < HEADINGS && !rank; n++) {
            steps[tried++] = ahead * cexp(2 * M_PI * I * n / HEADINGS) * limit;
            steps[tried] = steps[tried - 1] * 0.55, tried++;
        }
        steps[tried++] = ahead * clip(last - next->kind.move - SLACK - MARGIN - SPARE, -limit, limit);
        steps[tried++] = ahead * clip(last - zone - SPARE, -limit, limit);
    }
    for (int n = 0; n < tried; n++) {
        Place spot = me->at + steps[n];
        double length = size(steps[n]);
        int clear = length >= 2 * MARGIN && size(spot) <= BOUNDS - MARGIN - SPARE;
        for (int i = 0; i < foe_count && clear; i++) {
            Figure *foe = foes[i];
            if (gap(me, foe) > limit + zone) continue;
            double depth = fmin(foe->kind.radius + zone, size(foe->at - me->at) - SPARE);
            double way = length + (me->kind.flies ? 0 : 2 * detour(me->at, spot, foe->at, depth));
            clear = gap_at(spot, me, foe) >= zone && way <= limit + 1e-6;
        }
        if (clear) spots[kept++] = spot;
    }
    return kept;
}

/* The length of an attack's line, from one side of the attacker to one side of the target's zone. */
static double line_mm(Figure *me, Figure *it, Place from, Place to) {
    double depth = HALF - SLACK, extra = 0;
    Place start = me->at + from * me->kind.radius, end = it->at + to * (it->kind.radius + depth);
    for (int i = 0; i < foe_count; i++) {
        if (foes[i] == it) continue;
        if (size(end - foes[i]->at) < foes[i]->kind.radius + depth) return INFINITY;
        extra += detour(start, end, foes[i]->at, foes[i]->kind.radius + depth);
    }
    return size(end - start) + extra + depth;
}

/* The side of the target on which the rules let the attacker land, or 0 if they refuse. */
static Place approach(Figure *me, Figure *it) {
    Place ahead = unit(it->at - me->at), best = 0;
    double least = closest(me, foes, foe_count), shortest = me->kind.move + SLACK;
    if (me->kind.flies) return -ahead;
    if (least < HALF - SLACK) return gap(me, it) <= least + SLACK ? -ahead : 0;
    if (line_mm(me, it, ahead, -ahead) <= gap(me, it) + 1e-6) return -ahead;
    for (int from = -3; from <= 3; from++)
        for (int to = -7; to <= 7; to++) {
            Place side = -ahead * cexp(I * to * M_PI / 12);
            double length = line_mm(me, it, ahead * cexp(I * from * M_PI / 6), side);
            if (length <= shortest) shortest = length, best = side;
        }
    return best;
}

/* Carry out the figure's best choice. Returns 0 if it stays, 1 if it moves, and 2 if it attacks. */
static int figure_step(Figure *me) {
    double wobble = PULL * (NOISE / 2 + 2 * clip(quiet / 5.0 - 1, 0, 1)), here = promise(me, me->at);
    double best = here - exposure(me, me->at, 0, NULL) + wobble * drand48();
    Place spots[MOST_SPOTS], goal = me->at;
    Figure *target = NULL;
    for (int n = walks(me, spots); n--;) {
        double score = promise(me, spots[n]) - FUSS + wobble * drand48();
        if (score > best) score -= CROWDING * crowded(me, spots[n]) + exposure(me, spots[n], MARGIN, NULL);
        if (score > best) best = score, goal = spots[n];
    }
    for (int i = 0; i < foe_count; i++) {
        Figure *it = foes[i];
        double worth = gain(me, it);
        if (worth <= 0) continue;
        Place landing = me->at + unit(it->at - me->at) * fmax(0, gap(me, it)), side;
        double risk = exposure(me, landing, 0, harm(me, it) >= 1 ? it : NULL);
        double score = here + worth - EAGERNESS * risk + NOISE * drand48() + RECKLESS_BONUS * !caution;
        if (score > best && (side = approach(me, it)) != 0) {
            best = score, target = it;
            goal = gap(me, it) <= TOUCH ? me->at : it->at + side * (me->kind.radius + it->kind.radius);
        }
    }
    if (!target && goal == me->at) return 0;
    me->at = goal;
    if (!target) return 1;
    target->life -= survives(me, target) * me->kind.bite;
    me->life -= target->kind.retaliates;
    return 2;
}

/* The best blows go first, and then the dearest figures, from left to right. Returns whether anybody was hurt. */
static int turn(int side) {
    int hurt = 0;
    for (int n = 0; n < count; n++) figures[n].done = 0;
    for (survey(side); foe_count;) {
        Figure *me = NULL;
        double most = -INFINITY;
        for (int j = 0; j < friend_count; j++) {
            Figure *f = friends[j];
            if (f->done) continue;
            double best = 0;
            for (int i = 0; i < foe_count; i++) best = fmax(best, gain(f, foes[i]));
            double urge = best / f->kind.bite + 1e-6 * f->worth + 1e-11 * cimag(f->at) * (side ? -1 : 1);
            if (urge > most) most = urge, me = f;
        }
        if (!me) break;
        me->done = 1;
        int did = figure_step(me);
        hurt |= did == 2;
        if (did) survey(side);
    }
    return hurt;
}

/* As rules/start/layout.py does: the first free place outside the ring, from the middle of an army's ground. */
static void deploy(Figure *me) {
    for (double ring = 6 * FINGER + 1;; ring += 15)
        for (int n = 1; n / 2 * 15 / ring <= M_PI / 5; n++) {
            me->at = ring * cexp(I * (n / 2 * (n % 2 ? -15 : 15) / ring + (me->kind.side ? 0 : M_PI)));
            Figure *other = me;
            while (other > figures && gap(me, other - 1) > 35) other--;
            if (other == figures) return;
        }
}

/* Whether side 0 wins. The kinds come largest first, one for each figure. */
int wins(const Kind *kinds, int how_many, int first, long seed) {
    srand48(seed);
    count = how_many;
    for (int n = 0; n < count; n++) {
        figures[n].kind = kinds[n], figures[n].kind.move *= FINGER, figures[n].life = kinds[n].toughness;
        deploy(figures + n);
    }
    int head_start[2] = {drand48() < 0.5, drand48() < 0.5}, last_hurt = 0;
    for (int round = 1; round < MOST_ROUNDS; round++)
        for (int n = 0; n < 2; n++) {
            int side = (first + n) % 2;
            quiet = last_hurt ? round - last_hurt : fmax(0, round - 3 + head_start[side]);
            if (turn(side)) last_hurt = round;
            if (!foe_count || !friend_count) return side ? foe_count > 0 : friend_count > 0;
        }
    return 0;
}
