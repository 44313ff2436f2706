package org.shardscope.app.health.check;

import java.util.List;

/**
 * Something that a check objects to. Only its evidence and its fix may hold values from the tables.
 *
 * @param subject tells it from the check's other findings, and is the same in every run
 * @param consequence what it will cause; empty if the message says that
 */
public record HealthFinding(
        String check,
        Severity severity,
        String subject,
        String message,
        String consequence,
        List<String> evidence,
        Fix fix) {
    public String key() {
        return check + ":" + subject;
    }

    public String wholeMessage() {
        return (message + " " + consequence).strip();
    }
}
