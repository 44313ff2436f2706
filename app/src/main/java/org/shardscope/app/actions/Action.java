package org.shardscope.app.actions;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.client.support.JobControl;

/**
 * Something that changes a cluster. Its title and consequence are shown first, and go into the audit log.
 *
 * @param title what is done to what, such as "Drop keyspace shop"
 * @param consequence all that the user should know before, in sentences
 * @param verb the label of the button that goes ahead
 * @param warnings what may go wrong, set apart from the consequence
 * @param details statements or a dry run, shown as they are
 * @param job what pauses and stops the work, if it is long
 * @param onlyStarts the cluster goes on by itself, and may yet fail
 */
public record Action(
        String title,
        String consequence,
        String verb,
        Work work,
        List<String> warnings,
        String details,
        Optional<JobControl> job,
        boolean onlyStarts) {
    public Action(String title, String consequence, String verb, Work work) {
        this(title, consequence, verb, work, List.of(), "", Optional.empty(), false);
    }

    public Action withWarnings(List<String> all) {
        return new Action(title, consequence, verb, work, List.copyOf(all), details, job, onlyStarts);
    }

    public Action withDetails(String text) {
        return new Action(title, consequence, verb, work, warnings, text, job, onlyStarts);
    }

    /** Its dialog then closes as it begins, and the {@link ActivityBar} has the buttons. Closing the screen stops it. */
    public Action withJob(JobControl control) {
        return new Action(title, consequence, verb, work, warnings, details, Optional.of(control), onlyStarts);
    }

    public Action thatOnlyStarts() {
        return new Action(title, consequence, verb, work, warnings, details, job, true);
    }

    /** All that the user was shown, but for passwords. */
    String wholeText() {
        return Stream.of(List.of(consequence), warnings, List.of(Secrets.hidePasswords(details)))
                .flatMap(List::stream)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    @FunctionalInterface
    public interface Work {
        /** Runs in the background, reports its steps if it has any, and returns its result as a sentence. */
        String run(Consumer<String> progress) throws Exception;
    }

    @FunctionalInterface
    public interface Step {
        void run() throws Exception;
    }

    /** The work of an action whose result is known beforehand. */
    public static Work doing(Step step, String result) {
        return _ -> {
            step.run();
            return result;
        };
    }
}
