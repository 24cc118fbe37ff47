/** A `date` for ledger.sh that tells the world's time, in the two formats that the script asks for. */
export const DATE_SCRIPT = `#!/bin/sh
case $2 in
  +run-ts*) echo "run-ts: $STAND_IN_NOW" ;;
  *) echo "$STAND_IN_NOW" ;;
esac
`;
