package dev.muster.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** How fast requests are run. */
final class Throughput {

    static final int DRAINED = 100_000;

    private Throughput() {}

    static void drain(Rig rig, Table table) throws Exception {
        List<Table.Round> rounds = new ArrayList<>();
        double[] warm = new double[3];
        for (int round = 0; round < warm.length; round++) {
            var load = new Load(rig.freshDatabase());
            try (var front = new Server(load.database(), "muster.workers=0")) {
                Load.post(front, DRAINED, Load.spread("f", Load.PLAIN));
            }
            double rate;
            try (var fresh = new Server(load.database())) {
                rate = load.drainRate(0, DRAINED);
                warm[round] = load.runsPerSecond(fresh, Load.CLUSTERS, DRAINED, Load.spread("again", Load.PLAIN));
            }
            rounds.add(new Table.Round(rate, PeerProcess.measure(rig, "fill", "drain")));
        }
        table.atLeast(2.5, "Draining 100,000 on a fresh replica, against db-scheduler", rounds);
        table.figure("The next 100,000 on that replica", "/s", Timing.median(warm));
    }

    static void waitingRuns(Rig rig, Table table) throws Exception {
        var load = new Load(rig.freshDatabase());
        IntFunction<String> brief = Load.spread("f", "\"sleep\":\"50ms\"," + Load.PLAIN);
        IntFunction<String> slow = Load.spread("f", "\"sleep\":\"250ms\"," + Load.PLAIN);
        try (var first = new Server(load.database())) {
            load.runsPerSecond(first, Load.CLUSTERS, 50_000, Load.spread("f", "\"sleep\":\"1ms\"," + Load.PLAIN));
            table.atLeast(
                    0.85,
                    "256 workers on 50 ms runs, against the ideal",
                    "/s",
                    Timing.median(5, round -> load.runsPerSecond(first, Load.CLUSTERS, 30_000, brief)),
                    256 / 0.05);

            double one = load.runsPerSecond(first, Load.CLUSTERS, 5_120, slow);
            try (var second = new Server(load.database())) {
                load.runsPerSecond(second, Load.CLUSTERS, 20_000, Load.spread("f", "\"sleep\":\"1ms\"," + Load.PLAIN));
                table.atLeast(
                        1.8,
                        "Two replicas against one, on 250 ms runs",
                        "/s",
                        load.runsPerSecond(first, Load.CLUSTERS, 10_240, slow),
                        one);
            }
        }
    }
}
