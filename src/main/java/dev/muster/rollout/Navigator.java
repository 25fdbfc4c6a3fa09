package dev.muster.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.muster.deployment.Status;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides a rollout's next move from how its clusters stand. It reads and writes nothing, so a replica that takes over
 * in mid-rollout comes to the same decision.
 */
final class Navigator {

    private final Definition definition;
    private final RolloutRevision revision;
    private final @Nullable RolloutRevision lastGood;
    private final Standing standing;
    private final Instant now;

    Navigator(RolloutRevision revision, @Nullable RolloutRevision lastGood, Standing standing, Instant now) {
        this.definition = revision.definition();
        this.revision = revision;
        this.lastGood = lastGood;
        this.standing = standing;
        this.now = now;
    }

    Move next(Position at, int cleanupsThisHour) {
        List<Place> released = standing.unmatched.stream()
                .filter(place -> !definition.cleansUpUnmatched() || place.is(Status.REMOVED))
                .toList();
        if (!released.isEmpty()) {
            return going(at, Move.Action.RELEASE, released, null);
        }
        List<Place> doomed = standing.unmatched.stream()
                .filter(place -> !place.existing().cleanup())
                .toList();
        return recall(at)
                .or(() -> brake(at, doomed, cleanupsThisHour))
                .or(() -> failureHalt(at))
                .or(() -> silenceHalt(at))
                .orElseGet(() -> doomed.isEmpty() ? throughWaves(at) : going(at, Move.Action.CLEAN_UP, doomed, null));
    }

    /** Past the limit it cleans up none at all: what asks for that many is more likely a mistake than a plan. */
    private Optional<Move> brake(Position at, List<Place> doomed, int cleanupsThisHour) {
        long kept = Stream.of(standing.reached, standing.behind, standing.away)
                .flatMap(List::stream)
                .filter(Place::isOwned)
                .count();
        int allowed = Math.max(1, definition.maxCleanups().roundedDown((int) kept + doomed.size() + cleanupsThisHour));
        if (doomed.isEmpty() || doomed.size() + cleanupsThisHour <= allowed) {
            return Optional.empty();
        }
        String message = doomed.size() + " cluster(s) no longer match, after " + cleanupsThisHour
                + " cleanup(s) in the last hour, and maxCleanups allows " + allowed
                + ". Mend the selector or the labels, or raise maxCleanups.";
        return Optional.of(halted(at, message));
    }

    private Optional<Move> failureHalt(Position at) {
        int failed = standing.reached(Status.FAILED).size();
        int allowed = definition.maxFailures().roundedDown(standing.matched());
        if (failed <= allowed) {
            return Optional.empty();
        }
        return Optional.of(halted(at, failed + " cluster(s) failed, and maxFailures allows " + allowed + "."));
    }

    /** One canary that stops answering may be chance, and another stands in. Two, with none unharmed, point to the revision. */
    private Optional<Move> silenceHalt(Position at) {
        long silent = standing.away.stream()
                .filter(place -> place.has(revision.snapshot()) && place.fellSilent())
                .count();
        if (silent < 2
                || isProven()
                || standing.behind.isEmpty()
                || !standing.reached(Status.DEPLOYED).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(halted(
                at,
                "All " + silent + " clusters that took this revision have stopped answering."
                        + " If it is not the cause, pause those clusters, and another is tried."));
    }

    private boolean isProven() {
        return lastGood != null && lastGood.snapshot() == revision.snapshot();
    }

    private Move halted(Position at, String message) {
        List<Place> newcomers = standing.behind.stream()
                .filter(place -> place.isEmpty() && hasLastGoodFor(place))
                .toList();
        Move.Action action = newcomers.isEmpty() ? Move.Action.NOTHING : Move.Action.DEPLOY_LAST_GOOD;
        return new Move(RolloutStatus.HALTED, at, action, newcomers, message);
    }

    /**
     * Takes an unproven revision back from the clusters that it found unreachable, once others can stand in. Otherwise
     * an outage would leave it queued on one canary after another, to run on all of them when the outage ends.
     */
    private Optional<Move> recall(Position at) {
        if (lastGood == null || isProven() || isLast(at) || !standing.anyAtHand()) {
            return Optional.empty();
        }
        List<Place> missed = standing.away.stream()
                .filter(place ->
                        place.has(revision.snapshot()) && place.existing().undelivered())
                .filter(this::hasLastGoodFor)
                .toList();
        return missed.isEmpty() ? Optional.empty() : Optional.of(going(at, Move.Action.DEPLOY_LAST_GOOD, missed, null));
    }

    /** It was proven only on what its own selector matches, and a wider one may be the very mistake. */
    private boolean hasLastGoodFor(Place place) {
        return lastGood != null && lastGood.definition().selector().matches(place.labels());
    }

    private boolean isLast(Position at) {
        return at.wave() == definition.waves().size() - 1;
    }

    private Move throughWaves(Position from) {
        if (!standing.anyAtHand()) {
            return withNoClusterAtHand(from);
        }
        for (Position at = from;
                ;
                at = new Position(at.wave() + 1, Position.Phase.DEPLOY, null, standing.reached.size())) {
            List<Place> taken = definition.waves().get(at.wave()).take(standing.behind, standing.reached.size());
            if (!taken.isEmpty()) {
                return going(at.in(Position.Phase.DEPLOY, null), Move.Action.DEPLOY, taken, null);
            }
            int unsettled = standing.reached(Status.IN_PROGRESS).size();
            if (unsettled > 0) {
                return waiting(at, unsettled + " cluster(s) of this wave are in progress.");
            }
            if (isLast(at)) {
                return afterLastWave(at);
            }
            if (standing.reached(Status.DEPLOYED).isEmpty() && !standing.behind.isEmpty()) {
                // Its failures are within the budget, but nothing has passed yet.
                return going(
                        at.in(Position.Phase.DEPLOY, null), Move.Action.DEPLOY, standing.behind.subList(0, 1), null);
            }
            Optional<Move> soaking = soak(at);
            if (soaking.isPresent()) {
                return soaking.get();
            }
        }
    }

    /** Empty once the wave may be left. A wave that added no cluster, or left none behind, has nothing to prove. */
    private Optional<Move> soak(Position at) {
        if (definition.soak().isZero()
                || revision.skipsSoaks()
                || (standing.behind.isEmpty() && standing.absent().isEmpty())
                || standing.reached.size() == at.soaked()) {
            return Optional.empty();
        }
        Instant until = requireNonNullElse(at.soakUntil(), now.plus(definition.soak()));
        if (now.isBefore(until)) {
            return Optional.of(waiting(
                    at.in(Position.Phase.SOAK, until),
                    "This wave soaks until " + until.truncatedTo(ChronoUnit.SECONDS) + "."));
        }
        String checking = "This wave is being resynced after its soak.";
        if (at.phase() != Position.Phase.RESYNC) {
            return Optional.of(going(
                    at.in(Position.Phase.RESYNC, until),
                    Move.Action.RESYNC,
                    standing.reached(Status.DEPLOYED),
                    checking));
        }
        boolean busy = standing.reached(Status.DEPLOYED).stream()
                .anyMatch(place -> place.existing().busy());
        return busy ? Optional.of(waiting(at, checking)) : Optional.empty();
    }

    /** Only now is the revision proven, and left waiting for the clusters that are away. */
    private Move afterLastWave(Position at) {
        List<Place> absent = standing.absent();
        boolean proven = !standing.reached(Status.DEPLOYED).isEmpty();
        return proven && !absent.isEmpty() ? going(at, Move.Action.DEPLOY, absent, null) : atRest(at, null);
    }

    /** The waves wait. Only a run can find that a cluster answers again, so one that is unreachable is given the revision. */
    private Move withNoClusterAtHand(Position at) {
        List<Place> unreachable = standing.away.stream()
                .filter(place -> place.away() == Place.Away.UNREACHABLE)
                .toList();
        if (!unreachable.isEmpty() && unreachable.stream().noneMatch(place -> place.has(revision.snapshot()))) {
            return going(at, Move.Action.DEPLOY, unreachable.subList(0, 1), null);
        }
        return atRest(
                at,
                standing.matched() == 0
                        ? "The selector matches no cluster."
                        : "None of the clusters can be deployed to now.");
    }

    private Move atRest(Position at, @Nullable String message) {
        long leaving = standing.leaving().stream()
                .filter(place -> place.away() == null && place.is(Status.IN_PROGRESS))
                .count();
        return leaving > 0
                ? waiting(at, leaving + " cluster(s) are being cleaned up.")
                : new Move(RolloutStatus.DEPLOYED, at, Move.Action.NOTHING, List.of(), message);
    }

    private static Move waiting(Position at, String message) {
        return going(at, Move.Action.NOTHING, List.of(), message);
    }

    private static Move going(Position at, Move.Action action, List<Place> places, @Nullable String message) {
        return new Move(RolloutStatus.IN_PROGRESS, at, action, places, message);
    }
}
