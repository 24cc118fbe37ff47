/** A `date` for ledger.sh that tells the world's time. */
export const DATE_SCRIPT = '#!/bin/sh\necho "$STAND_IN_NOW"\n';
