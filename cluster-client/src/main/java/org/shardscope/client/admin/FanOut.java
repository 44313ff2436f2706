package org.shardscope.client.admin;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.shardscope.client.ClusterException;

/**
 * The answers to one question asked of many, in the order asked. One that fails does not cost the others' answers.
 *
 * @param failures why each of the rest has no answer
 */
public record FanOut<K, V>(Map<K, V> answers, Map<K, String> failures) {
    private static final int AT_ONCE = 16;

    @FunctionalInterface
    public interface Question<K, V> {
        V ask(K subject) throws ClusterException;
    }

    public static <K, V> FanOut<K, V> ask(List<K> subjects, Question<K, V> question) throws ClusterException {
        Map<K, V> answers = new LinkedHashMap<>();
        Map<K, String> failures = new LinkedHashMap<>();
        try (ExecutorService threads =
                Executors.newFixedThreadPool(AT_ONCE, Thread.ofVirtual().factory())) {
            List<Future<V>> replies = threads.invokeAll(subjects.stream()
                    .<Callable<V>>map(subject -> () -> question.ask(subject))
                    .toList());
            for (int i = 0; i < subjects.size(); i++) {
                Future<V> reply = replies.get(i);
                if (reply.state() == Future.State.SUCCESS) {
                    answers.put(subjects.get(i), reply.resultNow());
                } else {
                    failures.put(
                            subjects.get(i),
                            Wire.innermost(String.valueOf(reply.exceptionNow().getMessage())));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClusterException("The request was interrupted.", e);
        }
        return new FanOut<>(answers, failures);
    }
}
