package dev.muster.rollout;

import static java.util.Objects.requireNonNull;

import dev.muster.deployment.DeploymentKey;
import dev.muster.deployment.Intake;
import dev.muster.deployment.Request;
import dev.muster.deployment.Requests;
import dev.muster.deployment.Settlements;
import dev.muster.deployment.Status;
import dev.muster.deployment.Submission;
import dev.muster.deployment.Withdrawals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.stereotype.Component;

/** Takes one step of a locked rollout. Its requests and its new position share a commit, so a crash repeats and skips nothing. */
@Component
final class Stepper {

    /** Of one step's requests. The rest of a wave follows in the next. */
    private static final long MOST_BYTES = 8L << 20;

    private static final Duration SHORTEST_REST = Duration.ofMillis(20);
    private static final Duration PATIENCE_IN_PROGRESS = Duration.ofSeconds(1);
    private static final Duration PATIENCE_AT_REST = Duration.ofSeconds(5);

    private final Rollouts rollouts;
    private final Revisions revisions;
    private final Members members;
    private final Requests requests;
    private final Intake intake;
    private final Settlements queue;
    private final Withdrawals withdrawals;

    Stepper(
            Rollouts rollouts,
            Revisions revisions,
            Members members,
            Requests requests,
            Intake intake,
            Settlements queue,
            Withdrawals withdrawals) {
        this.rollouts = rollouts;
        this.revisions = revisions;
        this.members = members;
        this.requests = requests;
        this.intake = intake;
        this.queue = queue;
        this.withdrawals = withdrawals;
    }

    void step(Rollout rollout) {
        long startedAt = System.nanoTime();
        RolloutRevision revision = revisions.current(rollout);
        List<Place> places = members.places(rollout, revision.definition().template());
        if (members.keepOnly(rollout, ids(places.stream().filter(Place::isOwned).toList()))) {
            // It is still due. Going on now would lock deployments after members, and a rival locks them the other way.
            return;
        }
        var standing = new Standing(places, revision.definition().selector(), revision.snapshot());
        RolloutRevision lastGood = revisions
                .lastDeployed(rollout.id(), rollout.revision())
                .flatMap(number ->
                        number == revision.number() ? Optional.of(revision) : revisions.find(rollout.id(), number))
                .orElse(null);
        Move move = rollout.paused()
                ? new Move(RolloutStatus.PAUSED, rollout.position(), Move.Action.NOTHING, List.of(), null)
                : new Navigator(revision, lastGood, standing, rollout.now())
                        .next(rollout.position(), members.cleanupsThisHour(rollout));
        // Looking at a large fleet must leave most of the time to its runs.
        Duration looking = Duration.ofNanos(System.nanoTime() - startedAt);

        switch (move.action()) {
            case DEPLOY -> deploy(rollout, revision, move.places());
            case DEPLOY_LAST_GOOD -> deploy(rollout, requireNonNull(lastGood), move.places());
            case CLEAN_UP -> cleanUp(rollout, revision.definition().template(), move.places());
            case RESYNC -> resync(ids(move.places()));
            case RELEASE -> members.release(rollout, ids(move.places()));
            case NOTHING -> {}
        }
        if (move.status() == RolloutStatus.DEPLOYED
                && !standing.reached(Status.DEPLOYED).isEmpty()) {
            revisions.markDeployed(rollout);
        }
        boolean going = move.status() == RolloutStatus.IN_PROGRESS;
        rollouts.record(
                rollout,
                move.status(),
                move.position(),
                standing.progress(move.message()),
                SHORTEST_REST.plus(looking.multipliedBy(going ? 2 : 20)),
                going ? PATIENCE_IN_PROGRESS : PATIENCE_AT_REST);
    }

    /** Asks again for those that have failed on the current revision, or in their cleanup. */
    void retryFailed(Rollout rollout) {
        RolloutRevision revision = revisions.current(rollout);
        Template template = revision.definition().template();
        var standing = new Standing(
                members.places(rollout, template), revision.definition().selector(), revision.snapshot());
        askAgain(keys(template, standing.reached(Status.FAILED)), false);
        askAgain(keys(template, standing.failedCleanups()), true);
    }

    /** With what is stored for each. */
    void askAgain(Collection<DeploymentKey> keys, boolean cleanup) {
        intake.accept(keys.stream()
                .map(key -> requests.encode(new Request(key, cleanup, null)))
                .toList());
    }

    private void deploy(Rollout rollout, RolloutRevision revision, List<Place> places) {
        List<Submission> submissions = new ArrayList<>();
        for (long bytes = 0; bytes < MOST_BYTES && submissions.size() < places.size(); ) {
            Request request = revision.definition()
                    .template()
                    .requestOn(places.get(submissions.size()).cluster());
            Submission submission = requests.encode(request).reading(revision.snapshot());
            submissions.add(submission);
            bytes += submission.weight();
        }
        if (!members.adopt(rollout, intake.accept(submissions))) {
            throw new ConcurrencyFailureException("Another rollout has just adopted one of the deployments.");
        }
        // A fix must not queue behind the hang that it mends.
        withdrawals.interrupt(ids(places.stream()
                .limit(submissions.size())
                .filter(place -> place.isOwned() && place.existing().busy())
                .toList()));
    }

    private void cleanUp(Rollout rollout, Template template, List<Place> places) {
        askAgain(keys(template, places), true);
        members.noteCleanups(rollout, places.size());
    }

    private void resync(List<Long> ids) {
        queue.lock(ids);
        intake.resync(ids);
    }

    private static List<DeploymentKey> keys(Template template, List<Place> places) {
        return places.stream().map(place -> template.keyOn(place.cluster())).toList();
    }

    private static List<Long> ids(List<Place> places) {
        return places.stream().map(place -> place.existing().id()).toList();
    }
}
