package org.shardscope.app.actions;

import java.time.Instant;
import java.util.Optional;

/**
 * One action in the audit log.
 *
 * @param user the account on this computer
 * @param cluster the connection's name and address at the time
 * @param outcome empty while it runs, and for good if the app ended first
 */
public record AuditEntry(
        Instant began, String user, String cluster, String title, String consequence, Optional<Outcome> outcome) {}
