package org.shardscope.app.monitor.sampling;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Subject;

/** Notices reparents, and tablets that join, leave or change their type. */
final class TopologyChanges {
    private final Map<Subject, String> primaries = new HashMap<>();
    private Optional<Map<Subject, String>> lastRoles = Optional.empty();

    List<Event> next(long time, List<TabletState> tablets) {
        Map<Subject, String> roles = new TreeMap<>();
        tablets.forEach(tablet -> roles.put(tablet.subject(), tablet.role()));
        Map<Subject, String> before = lastRoles.orElse(roles);
        lastRoles = Optional.of(roles);
        List<Event> events = new ArrayList<>();
        roles.forEach((tablet, role) -> {
            String was = before.get(tablet);
            if (was == null) {
                events.add(change(
                        time,
                        tablet,
                        "joined %s as %s".formatted(tablet.parent().name(), role)));
            } else if (!was.equals(role) && !was.equals(TabletState.PRIMARY) && !role.equals(TabletState.PRIMARY)) {
                events.add(change(time, tablet, "changed from %s to %s".formatted(was, role)));
            }
            // While a reparent is under way the topology can show two primaries, or none.
            boolean promoted =
                    role.equals(TabletState.PRIMARY) && (!role.equals(was) || !primaries.containsKey(tablet.parent()));
            String old = promoted ? primaries.put(tablet.parent(), tablet.tablet()) : null;
            if (old != null && !old.equals(tablet.tablet())) {
                String text = "%s was reparented from %s to %s."
                        .formatted(tablet.parent().name(), old, tablet.tablet());
                events.add(new Event(time, tablet.parent(), Event.Kind.REPARENT, text));
            }
        });
        before.keySet().stream()
                .filter(tablet -> !roles.containsKey(tablet))
                .forEach(tablet -> events.add(
                        change(time, tablet, "left " + tablet.parent().name())));
        return events;
    }

    private static Event change(long time, Subject tablet, String what) {
        return new Event(time, tablet, Event.Kind.TOPOLOGY, tablet.tablet() + " " + what + ".");
    }
}
