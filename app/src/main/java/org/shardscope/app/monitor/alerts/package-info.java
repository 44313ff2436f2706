/** What is worth interrupting the user for, and how to tell them. */
@NullMarked
package org.shardscope.app.monitor.alerts;

import org.jspecify.annotations.NullMarked;
