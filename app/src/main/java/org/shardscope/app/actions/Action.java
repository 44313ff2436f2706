package org.shardscope.app.actions;

import java.util.function.Consumer;

/**
 * Something that changes a cluster. Its title and consequence are shown first, and go into the audit log.
 *
 * @param title what is done to what, such as "Drop keyspace shop"
 * @param consequence all that the user should know before, in sentences
 * @param verb the label of the button that goes ahead
 */
public record Action(String title, String consequence, String verb, Work work) {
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
