"""The bots that listen to pledges and make their own: `diplomat` and `liar`."""
