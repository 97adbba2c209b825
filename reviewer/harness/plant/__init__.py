"""`reviewer plant`: from a bare URL to a frozen study with an arm for each defect."""
