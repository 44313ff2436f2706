package org.shardscope.client.admin.workflow;

import java.util.List;
import org.shardscope.client.admin.routing.RoutedName;
import vschema.Vschema;

/**
 * What a table move needs before it can be created.
 *
 * @param before the target's VSchema as it was checked
 * @param after the same, with an entry for each table
 */
public record Groundwork(Vschema.Keyspace before, Vschema.Keyspace after, List<NewSequence> sequences) {
    /** A sequence to make, which starts beyond the values of {@code ids}. */
    public record NewSequence(RoutedName name, NewWorkflow.Column ids) {}

    /** The name of a vindex that a move adds. By it a cancel tells such vindexes from the user's own. */
    public static String vindexName(String workflow, String type) {
        return workflow + "_" + type;
    }
}
