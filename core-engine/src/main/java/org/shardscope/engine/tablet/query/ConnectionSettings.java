package org.shardscope.engine.tablet.query;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * What a client's session needs of a server connection.
 *
 * @param foundRows whether an UPDATE reports the rows it matched; fixed when a connection is made
 * @param variables a SQL constant for each variable that is not at its default, by the name that SET takes:
 *     {@code sql_mode} or {@code @`total`}
 */
public record ConnectionSettings(boolean foundRows, Map<String, String> variables) {
    public static final ConnectionSettings DEFAULT = new ConnectionSettings(false, Map.of());

    public ConnectionSettings with(String variable, String constant) {
        Map<String, String> changed = new LinkedHashMap<>(variables);
        changed.put(variable, constant);
        return new ConnectionSettings(foundRows, Collections.unmodifiableMap(changed));
    }

    public ConnectionSettings without(String variable) {
        Map<String, String> changed = new LinkedHashMap<>(variables);
        changed.remove(variable);
        return new ConnectionSettings(foundRows, Collections.unmodifiableMap(changed));
    }

    public boolean checksForeignKeys() {
        return !Set.of("0", "'OFF'").contains(variables.getOrDefault("foreign_key_checks", "1"));
    }

    /** The statement that brings a connection from {@code carried} to these settings; empty if it has them. */
    String changeFrom(ConnectionSettings carried) {
        StringJoiner assignments = new StringJoiner(", ", "SET ", "").setEmptyValue("");
        for (String variable : carried.variables.keySet()) {
            if (!variables.containsKey(variable)) {
                assignments.add(variable + (variable.startsWith("@") ? " = NULL" : " = DEFAULT"));
            }
        }
        variables.forEach((variable, constant) -> {
            if (!constant.equals(carried.variables.get(variable))) {
                assignments.add(variable + " = " + constant);
            }
        });
        return assignments.toString();
    }
}
