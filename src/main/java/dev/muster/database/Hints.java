package dev.muster.database;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Passes hints to every replica when the sender's transaction commits. */
@Component
public final class Hints {

    private record Subscription(Hint hint, Runnable listener) {}

    private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();
    private final HintSender others;

    Hints(HintSender others) {
        this.others = others;
    }

    /** The listener must not block. */
    public void subscribe(Hint hint, Runnable listener) {
        subscriptions.add(new Subscription(hint, listener));
    }

    public void send(Hint... hints) {
        List<Hint> sent = List.of(hints);
        Transactions.afterCommit(() -> {
            deliver(sent::contains);
            others.send(sent);
        });
    }

    void receive(String payload) {
        if (!others.sent(payload)) {
            deliver(hint -> payload.contains(hint.name()));
        }
    }

    private void deliver(Predicate<Hint> sent) {
        subscriptions.stream()
                .filter(s -> sent.test(s.hint()))
                .forEach(s -> s.listener().run());
    }
}
