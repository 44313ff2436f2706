package org.shardscope.app.topology;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.replication.PromotionRisk;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.gtid.GtidSet.Transactions;

/** What a promotion means for the shard's data, in sentences. */
final class PromotionWords {
    private static final int LONGEST_GTIDS = 120;

    private PromotionWords() {}

    /** {@code holdsWrites} is whether the gateway is known to keep writes waiting meanwhile. */
    static String planned(ShardStatus shard, TabletStatus successor, boolean holdsWrites) {
        String alias = successor.tablet().alias();
        return shard.primary()
                .map(
                        primary ->
                                "%s stops taking writes, %s catches up and takes over, and the other tablets follow it. No commit is lost. %s"
                                        .formatted(
                                                primary.tablet().alias(),
                                                alias,
                                                holdsWrites
                                                        ? "Writes wait meanwhile."
                                                        : "Writes fail meanwhile, unless vtgate buffers them, which it does not by default."))
                .orElse("The shard has no primary. " + alias + " becomes it, and the other tablets follow it.");
    }

    static List<String> plannedWarnings(ShardStatus shard, TabletStatus successor) {
        List<String> warnings = new ArrayList<>();
        if (shard.primary().filter(primary -> primary.server().isEmpty()).isPresent()) {
            warnings.add(
                    "The primary does not answer, so this will most likely fail. An emergency reparent does not need it.");
        }
        errant(successor).ifPresent(warnings::add);
        otherCell(shard, successor).ifPresent(warnings::add);
        return warnings;
    }

    static Optional<String> otherCell(ShardStatus shard, TabletStatus successor) {
        return shard.primary()
                .map(primary -> primary.tablet().cell())
                .filter(cell -> !cell.equals(successor.tablet().cell()))
                .map(cell -> "The primary moves from the cell %s to %s."
                        .formatted(cell, successor.tablet().cell()));
    }

    /** The loss comes first. {@code lastSeen} is what the primary had when it last answered. */
    static String forced(
            ShardStatus shard, TabletStatus successor, Optional<GtidSet> lastSeen, List<String> unreadCells) {
        String alias = successor.tablet().alias();
        PromotionRisk risk = PromotionRisk.of(shard, successor);
        List<String> paragraphs = new ArrayList<>();
        Optional<TabletStatus> silentPrimary =
                shard.primary().filter(primary -> primary.server().isEmpty());
        if (silentPrimary.isPresent()) {
            paragraphs.add(silentPrimary(shard, successor, lastSeen));
        }
        risk.lacking().stream()
                .max(Comparator.comparingLong(lack -> lack.transactions().count()))
                .ifPresent(
                        lack -> paragraphs.add("%s lacks %s that %s has. They are lost unless it can still fetch them."
                                .formatted(alias, words(lack.transactions()), lack.holder())));
        List<String> unknown = new ArrayList<>(risk.unknown());
        silentPrimary.ifPresent(primary -> unknown.remove(primary.tablet().alias()));
        if (!unknown.isEmpty()) {
            paragraphs.add("It is not known what " + Words.list(unknown) + " hold. What only they have is lost.");
        }
        if (!unreadCells.isEmpty()) {
            paragraphs.add(
                    "The tablets in " + Words.list(unreadCells) + " cannot be listed. What only they have is lost.");
        }
        if (paragraphs.isEmpty()) {
            paragraphs.add(alias + " has every transaction that the other tablets have now.");
        }
        errant(successor).ifPresent(paragraphs::add);
        if (shard.primary().isPresent() && silentPrimary.isEmpty()) {
            paragraphs.add(
                    "The primary still answers, and what it commits from now on is at risk. A planned reparent loses nothing.");
        }
        return String.join("\n\n", paragraphs);
    }

    private static String silentPrimary(ShardStatus shard, TabletStatus successor, Optional<GtidSet> lastSeen) {
        String known = lastSeen.flatMap(last ->
                        successor.server().flatMap(ServerStatus::received).flatMap(last::beyond))
                .filter(extra -> !extra.isEmpty())
                .map(extra -> " When it last answered, it had %s that %s lacks."
                        .formatted(words(extra), successor.tablet().alias()))
                .orElse("");
        boolean semiSync = shard.candidates().stream()
                .flatMap(replica -> replica.server().stream())
                .anyMatch(ServerStatus::semiSyncReplica);
        return "The primary does not answer, so its last commits cannot be counted." + known
                + " Every commit that reached no replica is lost."
                + (semiSync
                        ? " If the primary waited for semi-sync, no client was told that those had succeeded."
                        : " Semi-sync is off, so clients were told that those had succeeded.");
    }

    private static Optional<String> errant(TabletStatus successor) {
        return successor
                .errant()
                .filter(extra -> !extra.isEmpty())
                .map(extra -> "%s has %s that the primary never had. If it is promoted, they spread to the whole shard."
                        .formatted(successor.tablet().alias(), words(extra)));
    }

    private static String words(Transactions transactions) {
        return Words.count(transactions.count(), "transaction")
                + (transactions.gtids().length() > LONGEST_GTIDS ? "" : " (" + transactions.gtids() + ")");
    }
}
