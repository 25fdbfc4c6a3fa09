package dev.muster.worker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.muster.change.RunTracking;
import dev.muster.cluster.ClusterKey;
import dev.muster.database.Batcher;
import dev.muster.database.Outages;
import dev.muster.database.Transactions;
import dev.muster.database.Vault;
import dev.muster.deployment.Claim;
import dev.muster.deployment.Held;
import dev.muster.deployment.Lanes;
import dev.muster.deployment.Outcome;
import dev.muster.deployment.RunLogs;
import dev.muster.deployment.Settlement;
import dev.muster.deployment.Settlements;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Stores the ends of runs, many to a commit. */
@Component
final class Finisher implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(Finisher.class);
    private static final long FULL_BATCH_BYTES = 2L << 20;

    /** No worker waits for a finish, but each waits for a claim, which competes with it for the database. */
    private static final Duration PACE = Duration.ofMillis(15);

    private static final Executor A_LITTLE_LATER = CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS);

    private final Batcher<Report, Report> batcher =
            new Batcher<>("finish", FULL_BATCH_BYTES, Report::weight, PACE, this::commit);
    private final Transactions transactions;
    private final Settlements queue;
    private final Lanes lanes;
    private final RunTracking tracking;
    private final RunLogs logs;
    private final Vault vault;
    private final RunMetrics metrics;

    Finisher(
            Transactions transactions,
            Settlements queue,
            Lanes lanes,
            RunTracking tracking,
            RunLogs logs,
            Vault vault,
            RunMetrics metrics) {
        this.vault = vault;
        this.transactions = transactions;
        this.queue = queue;
        this.lanes = lanes;
        this.tracking = tracking;
        this.logs = logs;
        this.metrics = metrics;
    }

    /** Outlasts any outage. A report that the database will not take is replaced by a plain failure. */
    CompletableFuture<Void> finish(Report report) {
        return persistently(report)
                .exceptionallyCompose(failure -> {
                    log.error(
                            "The outcome of run {} cannot be stored, so the run fails.",
                            report.claim().run(),
                            failure);
                    var plain =
                            Outcome.Failed.permanently("The run's outcome could not be stored. See the log of replica "
                                    + report.claim().replica() + ".");
                    return persistently(
                            new Report(report.ending().with(plain), Optional.empty(), Optional.empty(), false));
                })
                .thenAccept(stored -> {});
    }

    /** The steps of a finish, in order. A report whose claim has moved on writes nothing, so repeating one is harmless. */
    List<Report> commit(List<Report> reports) {
        if (!reports.isEmpty()) {
            metrics.settled(transactions.pinned(() -> {
                RunTracking.Batch tracked = tracking.begin(reports.stream()
                        .flatMap(report -> report.footprint().stream())
                        .toList());
                lanes.noteContact(contacts(reports));
                Set<Long> rows = new HashSet<>(tracked.watchers());
                reports.forEach(report -> rows.add(report.claim().id()));
                Map<Claim, Held> held = tracked.storeLeases(queue.lock(rows));
                List<Settlement> settlements = decide(reports, held, tracked.circles());
                saveLogs(reports, settlements);
                queue.settle(settlements);
                tracked.publishOutputs(settlements);
                return settlements;
            }));
        }
        return reports;
    }

    @Override
    public void close() {
        batcher.close();
    }

    private CompletableFuture<Report> persistently(Report report) {
        // The failure may be for want of a key, and another replica has it.
        boolean notToBlame = vault.lacksKey() && report.ending().outcome() instanceof Outcome.Failed;
        return batcher.submit(notToBlame ? Report.of(report.claim(), Outcome.Interrupted.HANDED_BACK) : report)
                .exceptionallyCompose(failure -> Outages.explain(failure)
                        ? CompletableFuture.completedFuture(report).thenComposeAsync(this::persistently, A_LITTLE_LATER)
                        : CompletableFuture.failedFuture(failure));
    }

    /** For each cluster, the last word on whether it answers. A run that was cut short has no footprint, and no say. */
    private static Map<ClusterKey, Boolean> contacts(List<Report> reports) {
        Map<ClusterKey, Boolean> answered = new HashMap<>();
        for (Report report : reports) {
            report.clusterAnswered()
                    .ifPresent(yes -> report.footprint()
                            .ifPresent(run -> answered.put(run.job().key().cluster(), yes)));
        }
        return answered;
    }

    private static List<Settlement> decide(List<Report> reports, Map<Claim, Held> held, Map<Claim, String> circles) {
        List<Settlement> settlements = new ArrayList<>();
        for (Report report : reports) {
            Held row = held.get(report.claim());
            String circle = circles.get(report.claim());
            if (row != null) {
                settlements.add(Settlement.of(
                        row,
                        circle == null ? report.ending() : report.ending().with(Outcome.Failed.permanently(circle))));
            }
        }
        return settlements;
    }

    /** Only a run that is in the history has a log. */
    private void saveLogs(List<Report> reports, List<Settlement> settlements) {
        Map<Boolean, Set<Claim>> byHistory = settlements.stream()
                .collect(Collectors.partitioningBy(
                        Settlement::addsHistory, Collectors.mapping(s -> s.row().claim(), toSet())));
        Set<Claim> kept = requireNonNull(byHistory.get(true));
        logs.save(reports.stream()
                .filter(report -> kept.contains(report.claim()))
                .flatMap(report -> report.log().stream())
                .toList());
        requireNonNull(byHistory.get(false)).forEach(logs::delete);
    }
}
