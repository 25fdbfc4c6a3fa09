package dev.muster.rollout;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.muster.cluster.Selector;
import dev.muster.deployment.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rollout's clusters, sorted by how they stand towards one revision. */
final class Standing {

    private static final int MOST_NOTES = 100;

    /** Those that have been given the revision, and can run now or have failed on it. */
    final List<Place> reached = new ArrayList<>();
    /** Those that can run now and have not. The ones already in trouble are first, so that a fix goes there first. */
    final List<Place> behind = new ArrayList<>();
    /** Those where nothing can run now. They neither pass nor fail. */
    final List<Place> away = new ArrayList<>();
    /** Those that it owns, but no longer matches. */
    final List<Place> unmatched = new ArrayList<>();

    private final List<Place> conflicts = new ArrayList<>();
    private final long snapshot;

    Standing(List<Place> places, Selector selector, long snapshot) {
        this.snapshot = snapshot;
        for (Place place : places) {
            if (selector.matches(place.labels())) {
                groupOf(place).add(place);
            } else if (place.isOwned()) {
                unmatched.add(place);
            }
        }
        behind.sort(comparing(place -> !place.isOwned() || place.is(Status.DEPLOYED)));
    }

    int matched() {
        return reached.size() + behind.size() + away.size() + conflicts.size();
    }

    boolean anyAtHand() {
        return !reached.isEmpty() || !behind.isEmpty();
    }

    List<Place> reached(Status status) {
        return reached.stream().filter(place -> place.is(status)).toList();
    }

    /** Those that are away, and have not been given the revision. */
    List<Place> absent() {
        return away.stream().filter(place -> !place.has(snapshot)).toList();
    }

    List<Place> leaving() {
        return unmatched.stream()
                .filter(place -> place.existing().cleanup() && !place.is(Status.REMOVED))
                .toList();
    }

    List<Place> failedCleanups() {
        return leaving().stream().filter(place -> place.is(Status.FAILED)).toList();
    }

    Progress progress(@Nullable String message) {
        List<Place> skipped = away.stream()
                .filter(place -> !place.has(snapshot) || !place.is(Status.DEPLOYED))
                .toList();
        List<Place> failed = reached(Status.FAILED);
        List<Place> leaving = leaving();
        List<Place> stuck = failedCleanups();
        var counts = new Progress.Tally(
                matched(),
                reached(Status.DEPLOYED).size() + away.size() - skipped.size(),
                reached(Status.IN_PROGRESS).size(),
                failed.size(),
                behind.size(),
                skipped.size(),
                conflicts.size(),
                leaving.size() - stuck.size(),
                stuck.size());
        return new Progress(
                message,
                counts,
                notes(
                        Stream.concat(failed.stream(), stuck.stream()),
                        place -> place.existing().error()),
                notes(skipped.stream(), place -> requireNonNull(place.away()).sentence),
                notes(conflicts.stream(), place -> requireNonNull(place.conflict())));
    }

    private List<Place> groupOf(Place place) {
        if (place.conflict() != null) {
            return conflicts;
        }
        // Pausing a canary that has failed must not send the revision on to another.
        if (place.away() != null && !(place.has(snapshot) && place.isBroken())) {
            return away;
        }
        return place.has(snapshot) ? reached : behind;
    }

    private static List<Progress.Note> notes(Stream<Place> places, Function<Place, String> reason) {
        return places.limit(MOST_NOTES)
                .map(place -> new Progress.Note(
                        place.cluster().name(),
                        place.cluster().type(),
                        place.deployment() == null
                                ? null
                                : String.valueOf(place.existing().id()),
                        reason.apply(place)))
                .toList();
    }
}
