package org.shardscope.client.support;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The answers to one question asked of many, in the order asked. One that fails does not cost the others' answers.
 *
 * <p>Each method returns only when all its work has ended. An interrupt is passed on to that work, and stays set.
 *
 * @param failures why each of the rest has no answer
 */
public record FanOut<K, V>(Map<K, V> answers, Map<K, Throwable> failures) {
    private static final int AT_ONCE = 16;

    @FunctionalInterface
    public interface Question<K, V> {
        V ask(K subject) throws Exception;
    }

    /** Asks a few at a time, for questions that all pass through one server. */
    public static <K, V> FanOut<K, V> ask(Collection<K> subjects, Question<K, V> question) {
        Semaphore turns = new Semaphore(AT_ONCE, true);
        return askAtOnce(subjects, subject -> {
            turns.acquire();
            try {
                return question.ask(subject);
            } finally {
                turns.release();
            }
        });
    }

    /** For subjects that answer for themselves, so that none waits for those that are down. */
    public static <K, V> FanOut<K, V> askAtOnce(Collection<K> subjects, Question<K, V> question) {
        return run(Thread.ofVirtual(), subjects, question);
    }

    /** For work that changes something. It has platform threads, where an interrupt closes no socket. */
    public static <K, V> FanOut<K, V> perform(Collection<K> subjects, Function<K, V> work) {
        return run(Thread.ofPlatform().daemon(), subjects, work::apply);
    }

    /** Performs the work on all, and then throws the first failure, if any. */
    public static <K> void each(Collection<K> subjects, Consumer<K> work) {
        perform(subjects, subject -> {
                    work.accept(subject);
                    return subject;
                })
                .failures
                .values()
                .forEach(Throwables::throwIfUnchecked);
    }

    private static <K, V> FanOut<K, V> run(Thread.Builder threads, Collection<K> subjects, Question<K, V> question) {
        List<Map.Entry<K, Future<V>>> replies = new ArrayList<>();
        try (ExecutorService executor =
                Executors.newThreadPerTaskExecutor(threads.name("fan-out").factory())) {
            subjects.forEach(subject -> replies.add(Map.entry(subject, executor.submit(() -> question.ask(subject)))));
        }
        FanOut<K, V> all = new FanOut<>(new LinkedHashMap<>(), new LinkedHashMap<>());
        for (Map.Entry<K, Future<V>> reply : replies) {
            if (reply.getValue().state() == Future.State.SUCCESS) {
                all.answers.put(reply.getKey(), reply.getValue().resultNow());
            } else {
                all.failures.put(reply.getKey(), reply.getValue().exceptionNow());
            }
        }
        return all;
    }
}
