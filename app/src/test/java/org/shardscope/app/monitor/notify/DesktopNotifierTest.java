package org.shardscope.app.monitor.notify;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DesktopNotifierTest {
    @Test
    void namesStayTextInANotification() {
        assertThat(DesktopNotifier.command("Linux", "-t", "<b>a&b")).endsWith("--", "-t", "&lt;b&gt;a&amp;b");
        assertThat(DesktopNotifier.command("Mac OS X", "t", "\" & quit")).endsWith("--", "t", "\" & quit");
    }
}
