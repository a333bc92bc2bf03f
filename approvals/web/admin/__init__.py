"""The pages of admins, which auditors may read too."""
