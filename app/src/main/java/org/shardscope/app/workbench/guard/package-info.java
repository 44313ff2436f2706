/** What a production connection asks about, and what it keeps in the audit log. */
@NullMarked
package org.shardscope.app.workbench.guard;

import org.jspecify.annotations.NullMarked;
